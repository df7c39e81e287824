//! Ports on sockets, under each kind of waiter.

use std::io::Read;
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::rc::Rc;
use std::thread;

use rondo_loop::{Activity, CalloopWaiter, Mode, Observer, Port, RunLoop, RunResult, VirtualClock};

use crate::support::*;

fn under_each_waiter(test: fn()) {
    let waiters: [(&str, fn()); 3] = [
        ("calloop", || ()),
        ("watcher thread", || drop(install_waiter(park))),
        ("virtual", || {
            VirtualClock::install();
            // Loopback delivery takes real time on some systems.
            std::mem::forget(RunLoop::current().handle().hold_clock());
        }),
    ];
    for (name, install) in waiters {
        let outcome = thread::spawn(move || {
            install();
            test();
        });
        assert!(outcome.join().is_ok(), "failed under the {name} waiter");
    }
}

/// A socket that talks to itself.
fn socket() -> Rc<UdpSocket> {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.connect(socket.local_addr().unwrap()).unwrap();
    socket.set_nonblocking(true).unwrap();
    Rc::new(socket)
}

/// A callback that reads one datagram, of one letter, into the log.
fn reader(socket: &Rc<UdpSocket>, log: &Log) -> impl Fn() + use<> {
    let (socket, log) = (socket.clone(), log.clone());
    move || {
        let mut letter = [0];
        if socket.recv(&mut letter).is_ok() {
            log.push(char::from(letter[0]));
        }
    }
}

/// Sleeps in `mode` until another thread has had its say, and returns how many turns that took.
fn turns_of_a_sleep(mode: Mode) -> usize {
    let turns = Log::default();
    let (say, handle) = (turns.says("turn"), RunLoop::current().handle());
    let _keep = Port::new().in_modes(mode).start(|| ());
    let _observer = Observer::new(Activity::BEFORE_WAITING).in_modes(mode).start(move |_| {
        say();
        let handle = handle.clone();
        thread::spawn(move || handle.post_in_modes(mode, || RunLoop::current().stop()));
    });
    assert_eq!(run_mode(mode, LONG), RunResult::Stopped);
    turns.len()
}

#[test]
fn a_readable_socket_is_served_until_it_is_drained() {
    under_each_waiter(|| {
        let (socket, log) = (socket(), Log::default());
        let _port = Port::readable(&*socket).start(reader(&socket, &log)).unwrap();
        let sender = socket.try_clone().unwrap();
        thread::spawn(move || [b"a", b"b", b"c"].map(|letter| sender.send(letter).unwrap()));
        run_until(|| log.len() == 3);
        assert_eq!(log.take(), "a b c");
    });
}

#[test]
fn a_ready_socket_waits_quietly_for_its_mode() {
    under_each_waiter(|| {
        let (socket, log) = (socket(), Log::default());
        let _port = Port::readable(&*socket).in_modes(Mode::DEFAULT).start(reader(&socket, &log)).unwrap();
        socket.send(b"a").unwrap();
        assert_eq!((turns_of_a_sleep(Mode::TRACKING), log.len()), (1, 0));
        run_until(|| log.len() == 1);
    });
}

#[test]
fn a_nested_run_neither_reenters_a_socket_port_nor_spins() {
    under_each_waiter(|| {
        let (socket, log) = (socket(), Log::default());
        let (read, writer) = (reader(&socket, &log), log.clone());
        let callback = move || {
            writer.push(turns_of_a_sleep(Mode::DEFAULT));
            read();
        };
        let _port = Port::readable(&*socket).start(callback).unwrap();
        socket.send(b"a").unwrap();
        socket.send(b"b").unwrap();
        run_until(|| log.len() == 4);
        assert_eq!(log.take(), "1 a 1 b");
    });
}

#[test]
fn an_always_writable_socket_does_not_starve_its_reader() {
    under_each_waiter(|| {
        let (socket, log, writes) = (socket(), Log::default(), Log::default());
        let _writable = Port::writable(&*socket).start(writes.says("writable")).unwrap();
        let _readable = Port::readable(&*socket).start(reader(&socket, &log)).unwrap();
        run_until(|| writes.len() > 2);
        socket.send(b"a").unwrap();
        run_until(|| log.len() == 1);
    });
}

#[test]
fn a_socket_port_that_keeps_signalling_itself_does_not_starve_another() {
    under_each_waiter(|| {
        let (idle, socket, log) = (socket(), socket(), Log::default());
        let busy = Port::readable(&*idle).start(|| ()).unwrap();
        busy.signal();
        let _again = Observer::new(Activity::BEFORE_TIMERS).start(move |_| busy.signal());
        let _port = Port::readable(&*socket).start(reader(&socket, &log)).unwrap();
        socket.send(b"a").unwrap();
        run_until(|| log.len() == 1);
    });
}

#[test]
fn many_ready_sockets_are_each_served() {
    under_each_waiter(|| {
        let log = Log::default();
        for socket in (0..20).map(|_| socket()) {
            Port::readable(&*socket).start(reader(&socket, &log)).unwrap().detach();
            socket.send(b"a").unwrap();
            socket.send(b"b").unwrap();
        }
        run_until(|| log.len() == 40);
    });
}

#[test]
fn dropping_the_port_closes_its_duplicate() {
    under_each_waiter(|| {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut peer = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        drop(Port::readable(&listener.accept().unwrap().0).start(|| ()).unwrap());
        peer.set_read_timeout(Some(LONG)).unwrap();
        assert_eq!(peer.read(&mut [0]).unwrap(), 0);
    });
}

#[test]
fn ports_move_with_the_waiter_and_back() {
    let (run_loop, socket, log) = (RunLoop::current(), socket(), Log::default());
    let _port = Port::readable(&*socket).start(reader(&socket, &log)).unwrap();
    let round_trip = |letter: &str| {
        socket.send(letter.as_bytes()).unwrap();
        run_until(|| log.len() == 1);
        assert_eq!(log.take(), letter);
    };
    let first = run_loop.set_waiter(Box::new(CalloopWaiter::default())).unwrap();
    round_trip("a");
    install_waiter(park);
    round_trip("b");
    run_loop.set_waiter(first).unwrap();
    round_trip("c");
}

#[cfg(target_os = "linux")]
#[test]
fn a_regular_file_is_refused_and_leaves_nothing_behind() {
    under_each_waiter(|| {
        let file = std::fs::File::open(std::env::current_exe().unwrap()).unwrap();
        let error = Port::readable(&file).start(|| ()).unwrap_err();
        assert_eq!(error.0.kind(), std::io::ErrorKind::PermissionDenied);
        assert_eq!(RunLoop::current().run(), RunResult::Finished);
    });
}

#[test]
fn a_parked_socket_is_served_once_its_port_joins_the_mode_that_runs() {
    under_each_waiter(|| {
        let (socket, log) = (socket(), Log::default());
        let port = Port::readable(&*socket).in_modes(Mode::DEFAULT).start(reader(&socket, &log)).unwrap();
        socket.send(b"a").unwrap();
        (0..20).for_each(|_| assert_eq!(turns_of_a_sleep(Mode::TRACKING), 1));
        port.add_to_mode(Mode::TRACKING);
        assert_eq!(
            RunLoop::current().run_in_mode_until(Mode::TRACKING, || log.len() == 1, LONG),
            RunResult::ConditionMet
        );
    });
}

#[test]
fn a_socket_is_watched_again_after_its_callback_panics() {
    under_each_waiter(|| {
        let (socket, log) = (socket(), Log::default());
        let (read, heard) = (reader(&socket, &log), log.clone());
        let _port =
            Port::readable(&*socket).start(move || (read(), assert_ne!(heard.len(), 1, "on purpose")).1).unwrap();
        socket.send(b"a").unwrap();
        assert!(panics(|| run_mode(Mode::DEFAULT, LONG)));
        socket.send(b"b").unwrap();
        run_until(|| log.len() == 2);
    });
}

#[test]
fn a_socket_ends_a_sleep_after_any_number_of_turns_in_which_it_was_ready() {
    let (socket, log, handle) = (socket(), Log::default(), RunLoop::current().handle());
    let _port = Port::readable(&socket).start(reader(&socket, &log)).unwrap();
    for busy_turns in [1, 62, 63, 64, 65, 200] {
        for sent in 1..=busy_turns {
            socket.send(b"a").unwrap();
            run_until(|| log.len() == sent);
        }
        log.take();
        let (sender, handle) = (socket.try_clone().unwrap(), handle.clone());
        thread::spawn(move || {
            while !handle.is_waiting() {
                thread::yield_now();
            }
            thread::sleep(ms(20));
            sender.send(b"b").unwrap();
        });
        run_until(|| log.len() == 1);
        assert_eq!(log.take(), "b");
    }
}
