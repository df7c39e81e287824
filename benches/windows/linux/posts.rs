//! Posting closures from a thread to a UI thread, beside the same through winit alone.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use rondo_loop::RunLoop;
use rondo_ui::{App, Label, Size};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use super::samples::percentile;

type Job = Box<dyn FnOnce() + Send>;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Receiver {
    Rondo,
    Winit,
}

pub(crate) fn print_heading(title: &str) {
    println!(
        "\n{:<24}{:>22}{:>24}{:>26}",
        format!("Posts, {title}"),
        "each of 100,000",
        "each of a million",
        "to a sleeping thread, p50"
    );
}

pub(crate) fn measure(receiver: Receiver) -> anyhow::Result<()> {
    match receiver {
        Receiver::Rondo => {
            let (app, handle) = (App::new()?, RunLoop::current().handle());
            app.open_window("Posts", Size::new(400.0, 300.0))?.set_content(Label::new("Waiting"));
            produce(receiver, move |job| handle.post(job).unwrap());
            Ok(app.run()?)
        }
        Receiver::Winit => {
            let event_loop = EventLoop::with_user_event().build()?;
            let proxy = event_loop.create_proxy();
            produce(receiver, move |job| assert!(proxy.send_event(job).is_ok()));
            Ok(event_loop.run_app(&mut Jobs)?)
        }
    }
}

/// Starts the thread that posts, reports and ends the process.
fn produce(receiver: Receiver, post: impl Fn(Job) + Send + 'static) {
    std::thread::spawn(move || {
        let (done, finished) = mpsc::channel();
        let time = |count: u32| {
            std::thread::sleep(Duration::from_millis(1));
            let (start, done) = (Instant::now(), done.clone());
            (1..count).for_each(|index| post(Box::new(move || _ = std::hint::black_box(index))));
            post(Box::new(move || done.send(Instant::now()).unwrap()));
            (finished.recv().unwrap() - start) / count
        };
        let median = |count: u32, runs: usize| percentile(&(0..runs).map(|_| time(count)).collect::<Vec<_>>(), 0.5);
        std::thread::sleep(Duration::from_millis(300));
        let (many, more, one) = (median(100_000, 9), median(1_000_000, 3), median(1, 500));
        println!("{:<24}{many:>22?}{more:>24?}{one:>26.1?}", format!("{receiver:?}"));
        std::process::exit(0);
    });
}

struct Jobs;

impl ApplicationHandler<Job> for Jobs {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn user_event(&mut self, _: &ActiveEventLoop, job: Job) {
        job();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}
