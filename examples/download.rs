//! A resident thread streams a file from a loopback server, while the main loop is first "scrolling" and then at rest.
//! Progress in the common modes arrives during the scroll; in the default mode it waits until the scroll is over.

use std::io::{self, Read};
use std::thread;
use std::time::Duration;

use anyhow::anyhow;
use clap::{Parser, ValueEnum};
use rondo_loop::{LoopThread, Mode, Port, RunLoop, Sender, channel};

const SIZE: u64 = 4 << 20;
const STEP: u64 = SIZE / 4;

/// Downloads from a server of its own, and prints the mode in which each report of progress arrives.
#[derive(Parser)]
struct Options {
    /// The modes in which progress is delivered.
    #[arg(long, value_enum, default_value = "common")]
    modes: Delivery,
}

#[derive(Clone, Copy, ValueEnum)]
enum Delivery {
    Default,
    Common,
}

/// Serves one request, and returns the address to send it to.
fn start_server() -> anyhow::Result<String> {
    let server = tiny_http::Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
    let url = format!("http://{}/file", server.server_addr());
    let response = tiny_http::Response::empty(200).with_data(io::repeat(7).take(SIZE), Some(SIZE as usize));
    thread::spawn(move || server.recv()?.respond(response));
    Ok(url)
}

fn download(url: &str, progress: &Sender<u64>) -> anyhow::Result<u64> {
    // The server is on this machine, whatever proxy the environment names.
    let mut body = ureq::get(url).config().proxy(None).build().call()?.into_body().into_reader();
    let mut received = 0;
    loop {
        match io::copy(&mut body.by_ref().take(STEP), &mut io::sink())? {
            0 => return Ok(received),
            bytes => received += bytes,
        }
        progress.send(received)?;
    }
}

fn main() -> anyhow::Result<()> {
    let modes = match Options::parse().modes {
        Delivery::Default => Mode::DEFAULT,
        Delivery::Common => Mode::COMMON,
    };
    let run_loop = RunLoop::current();
    run_loop.add_common_mode(Mode::TRACKING);

    let (progress, reports) = channel();
    let port = Port::receive(reports).in_modes(modes).start(|received: u64| {
        let mode = RunLoop::current().current_mode().map_or("no", Mode::name);
        println!("{:3}% in {mode} mode", 100 * received / SIZE);
    });

    let (url, network) = (start_server()?, LoopThread::spawn("network")?);
    let call = network.call(move || download(&url, &progress));

    // The scroll lasts for as long as the download does.
    let received = run_loop.block_on_in_mode(Mode::TRACKING, call)???;
    if port.is_in_mode(Mode::TRACKING) {
        run_loop.run_in_mode_until(Mode::TRACKING, || !port.is_valid(), Duration::MAX);
    }
    println!("the scroll is over");
    run_loop.run();
    println!("received {received} bytes");
    Ok(())
}
