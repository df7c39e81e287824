//! Running out of descriptors. The limit is the process's, so this has a test binary to itself.
#![cfg(target_os = "linux")]

use std::cell::Cell;
use std::fs::File;
use std::net::UdpSocket;
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{LoopThread, Port, RunError, RunLoop, RunResult, Timer};
use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

fn is_exhaustion(error: &std::io::Error) -> bool {
    Errno::from_io_error(error) == Some(Errno::MFILE)
}

#[test]
fn exhausted_descriptors_give_errors_and_the_loop_recovers() {
    let (run_loop, socket) = (RunLoop::current(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let resident = LoopThread::spawn("resident").unwrap();
    setrlimit(Resource::Nofile, Rlimit { current: Some(64), ..getrlimit(Resource::Nofile) }).unwrap();
    let mut hoard: Vec<_> = std::iter::from_fn(|| File::open("/dev/null").ok()).collect();

    assert!(is_exhaustion(&LoopThread::spawn("late").unwrap_err()));
    assert_eq!(resident.handle().post_and_wait(|| 1).unwrap(), 1);

    // This loop has not slept before, so it has nothing to sleep in. It fails rather than spins.
    let timer = Timer::after(Duration::from_secs(60)).start_once(|| ());
    assert_eq!(run_loop.run(), RunResult::Failed);
    assert!(matches!(run_loop.take_error(), Some(RunError::Waiter(error)) if is_exhaustion(&error)));

    // Each descriptor that comes free lets the start get one step further.
    let calls = Rc::new(Cell::new(0));
    let port = loop {
        let calls = calls.clone();
        match Port::writable(&socket).start(move || calls.update(|calls| calls + 1)) {
            Ok(port) => break port,
            Err(error) => assert!(is_exhaustion(&error.0), "{error}"),
        }
        hoard.pop().unwrap();
    };
    assert_eq!(run_loop.run_until(|| calls.get() > 0, Duration::from_secs(60)), RunResult::ConditionMet);
    drop(port);
    timer.set_fire_date(run_loop.now() + Duration::from_millis(1));
    assert_eq!(run_loop.run(), RunResult::Finished);
}
