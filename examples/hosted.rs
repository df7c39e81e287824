//! A plain winit application that drives the run loop: a timer, a slicer, a task and an observer all work in it.

use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use rondo_loop::{Activity, Host, Observer, RunLoop, Slicer, Timer, Wait, sleep, unblock};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

struct App {
    host: Host,
    window: Option<Window>,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match event_loop.create_window(Window::default_attributes().with_title("Hosted")) {
            Ok(window) => self.window = Some(window),
            Err(error) => eprintln!("going on without a window: {error}"),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::CloseRequested {
            event_loop.exit();
        }
    }

    // All that hosting takes is this, and the wake-up hook in `main`.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        match self.host.resume() {
            Continue(Wait::Poll) => event_loop.set_control_flow(ControlFlow::Poll),
            Continue(Wait::Until(date)) => event_loop.set_control_flow(ControlFlow::WaitUntil(date)),
            Continue(Wait::Forever) => event_loop.set_control_flow(ControlFlow::Wait),
            Break(_) => event_loop.exit(),
        }
    }
}

fn main() -> anyhow::Result<()> {
    let event_loop = EventLoop::new()?;
    let proxy = event_loop.create_proxy();
    let host = Host::attach(move || _ = proxy.send_event(()))?;

    let _observer = Observer::new(Activity::ENTRY | Activity::EXIT).start(|activity| println!("{activity}"));
    let slicer = Slicer::new();
    let _slices = [1, 2, 3].map(|slice| slicer.push(move || println!("slice {slice}")));
    let _timer = Timer::after(Duration::from_millis(100)).start_once(|| println!("timer"));
    let _task = RunLoop::current().spawn(async {
        sleep(Duration::from_millis(500)).await;
        let answer = unblock(|| (std::thread::sleep(Duration::from_millis(500)), 42).1).await;
        println!("worker: {answer:?}");
        RunLoop::current().stop();
    });

    Ok(event_loop.run_app(&mut App { host, window: None })?)
}
