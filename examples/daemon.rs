//! A UDP echo service on one thread: a socket, a timer, and a clean stop on Ctrl+C or SIGTERM.

use std::cell::Cell;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};
use std::rc::Rc;
use std::time::Duration;

use anyhow::Context;
use clap::Parser;
use rondo_loop::{Handle, Port, RunLoop, Timer};

/// Echoes UDP datagrams, and reports their number every second.
#[derive(Parser)]
struct Options {
    /// Where to listen. Port 0 takes any free one.
    #[arg(default_value = "127.0.0.1:0")]
    address: SocketAddr,
}

fn echo(socket: &UdpSocket) -> io::Result<()> {
    let mut datagram = [0; 1 << 16];
    let (length, peer) = socket.recv_from(&mut datagram)?;
    socket.send_to(&datagram[..length], peer).map(drop)
}

fn main() -> anyhow::Result<()> {
    let Options { address } = Options::parse();
    // A posted stop waits for the run, so a signal that comes early is not missed.
    ctrlc::set_handler(|| _ = Handle::main().post(|| RunLoop::current().stop()))?;

    let socket = UdpSocket::bind(address).with_context(|| format!("cannot listen on {address}"))?;
    socket.set_nonblocking(true)?;
    println!("listening on {}", socket.local_addr()?);

    let echoed = Rc::new(Cell::new(0u64));
    let (counter, reported) = (echoed.clone(), echoed.clone());
    let _port = Port::readable(&socket).start(move || match echo(&socket) {
        Ok(()) => counter.update(|count| count + 1),
        Err(error) if error.kind() == ErrorKind::WouldBlock => {}
        Err(error) => eprintln!("cannot echo: {error}"),
    })?;
    let _report = Timer::every(Duration::from_secs(1))
        .tolerance(Duration::from_millis(100))
        .start(move |_| println!("{} echoed", reported.get()));

    let run_loop = RunLoop::current();
    run_loop.run();
    run_loop.take_error().map_or(Ok(()), Err)?;
    println!("stopped after {}", echoed.get());
    Ok(())
}
