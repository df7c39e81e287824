//! Another loop as the host.

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use rondo_loop::{
    Activity, Host, Mode, Observer, Port, RunLoop, RunResult, SetWaiterError, Slicer, Timer, VirtualClock, Wait,
    autorelease,
};

use crate::support::*;

fn attach() -> (Host, Receiver<()>) {
    let (wake, wakes) = mpsc::channel();
    (Host::attach(move || _ = wake.send(())).unwrap(), wakes)
}

/// Resumes until the host may sleep.
fn settle(host: &mut Host) -> Wait {
    (0..100).map(|_| host.resume().continue_value().unwrap()).find(|&wait| wait != Wait::Poll).expect("it spins")
}

#[test]
fn observers_see_the_same_run_as_without_a_host() {
    let trace = |hosted| {
        let (clock, log) = (VirtualClock::install(), Log::default());
        let (writer, slicer) = (log.clone(), Slicer::new());
        let _observer = Observer::new(Activity::all()).start(move |activity| writer.push(activity));
        let _items = [Kind::Block, Kind::Source, Kind::Port].map(|kind| kind.arrange(log.says(format!("{kind:?}"))));
        let _tasks = ["a", "b"].map(|name| slicer.push(log.says(name)));
        let _timer = Timer::after(ms(5)).start_once(log.stamps("timer"));
        let _stop = Timer::after(ms(9)).start_once(|| RunLoop::current().stop());
        if hosted {
            let (mut host, _wakes) = attach();
            while let Continue(wait) = host.resume() {
                if let Wait::Until(date) = wait {
                    clock.advance(date - clock.now());
                }
            }
        } else {
            RunLoop::current().run();
        }
        log.take()
    };
    let expected = trace(false);
    assert!(expected.contains("timer@5"));
    assert_eq!(trace(true), expected);
}

#[test]
fn what_the_hosts_handlers_do_is_seen_by_the_next_resume() {
    let (clock, log, slicer) = (VirtualClock::install(), Log::default(), Slicer::new());
    let (mut host, _wakes) = attach();
    assert_eq!(settle(&mut host), Wait::Forever);
    RunLoop::current().post(log.says("block"));
    slicer.push(log.says("task")).detach();
    autorelease(OnDrop(log.says("released")));
    let _timer = Timer::after(ms(5)).start_once(|| ());
    assert_eq!(settle(&mut host), Wait::Until(clock.now() + ms(5)));
    assert_eq!(log.take(), "block task released");
}

#[test]
fn posts_stops_and_sockets_wake_the_host() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (mut far, near) = (TcpStream::connect(listener.local_addr().unwrap()).unwrap(), listener.accept().unwrap().0);
    let (log, handle) = (Log::default(), RunLoop::current().handle());
    let port = Port::readable(&near).start(log.says("readable")).unwrap();
    let (mut host, wakes) = attach();

    settle(&mut host);
    (0..3).for_each(|_| handle.post(|| ()).unwrap());
    assert_eq!(wakes.try_iter().count(), 1);

    settle(&mut host);
    handle.stop();
    assert_eq!((wakes.try_iter().count(), host.resume()), (1, Break(RunResult::Stopped)));

    settle(&mut host);
    far.write_all(b"x").unwrap();
    wakes.recv_timeout(LONG).unwrap();
    assert!(host.resume().is_continue());
    assert_eq!(log.take(), "readable");

    drop(host);
    run_until(|| log.len() > 0);
    drop(port);
}

#[test]
fn a_run_from_a_callback_or_from_the_hosts_handler_really_sleeps_and_wakes() {
    let wait_for_a_thread = || {
        let (sender, receiver) = rondo_loop::channel();
        thread::spawn(move || sender.send(()));
        RunLoop::current().block_on(rondo_loop::timeout(LONG, receiver.recv())).unwrap().unwrap();
    };
    let (log, (mut host, _wakes)) = (Log::default(), attach());
    let say = log.says("nested");
    RunLoop::current().post(move || (wait_for_a_thread(), say()).1);
    settle(&mut host);
    wait_for_a_thread();
    assert_eq!((settle(&mut host), log.take().as_str()), (Wait::Forever, "nested"));
}

#[test]
fn changing_mode_and_dropping_the_host_end_the_run() {
    let (log, (mut host, _wakes)) = (Log::default(), attach());
    RunLoop::current().add_common_mode(Mode::TRACKING);
    log.observe(Activity::ENTRY, "entry");
    log.observe(Activity::EXIT, "exit");
    settle(&mut host);
    RunLoop::current().post_in_modes(Mode::DEFAULT, log.says("default"));
    RunLoop::current().post_in_modes(Mode::TRACKING, log.says("tracking"));
    host.set_mode(Mode::TRACKING);
    settle(&mut host);
    assert!(matches!(Host::attach(|| ()), Err(SetWaiterError::Hosted)));
    drop(host);
    assert_eq!(log.take(), "entry exit entry tracking exit");
}

#[test]
fn a_hosted_loop_outlasts_a_panic() {
    let (log, (mut host, _wakes)) = (Log::default(), attach());
    RunLoop::current().post(|| panic!("on purpose"));
    RunLoop::current().post(log.says("next"));
    assert!(panics(|| host.resume()));
    assert_eq!((settle(&mut host), log.take().as_str()), (Wait::Forever, "next"));
}

#[test]
fn a_stop_between_two_resumes_is_kept_whatever_the_hosts_handler_does_next() {
    let stops: [fn(); 2] = [|| RunLoop::current().handle().stop(), || RunLoop::current().stop()];
    let handlers: [fn(&mut Host); 4] = [
        |_| (),
        |_| assert_eq!(run_for(1), RunResult::TimedOut),
        |_| assert_eq!(run_mode(Mode::MODAL, LONG), RunResult::Finished),
        |host| host.set_mode(Mode::TRACKING),
    ];
    let _clock = VirtualClock::install();
    keep_alive(Mode::DEFAULT);
    for (stop, handler) in stops.into_iter().flat_map(|stop| handlers.map(|handler| (stop, handler))) {
        // With no host it is meant for no run.
        stop();
        let (mut host, _wakes) = attach();
        settle(&mut host);
        stop();
        handler(&mut host);
        assert_eq!(host.resume(), Break(RunResult::Stopped));
        assert_eq!(settle(&mut host), Wait::Forever);
    }
}

#[test]
fn a_stop_during_a_handlers_run_ends_only_that_run() {
    let (mut host, _wakes) = attach();
    settle(&mut host);
    keep_alive(Mode::DEFAULT);
    RunLoop::current().post(|| RunLoop::current().handle().stop());
    assert_eq!(run_mode(Mode::DEFAULT, LONG), RunResult::Stopped);
    assert_eq!(settle(&mut host), Wait::Forever);
}
