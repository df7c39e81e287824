//! Threads that cannot start. The limit is the process's, so this has a test binary to itself.
#![cfg(target_os = "linux")]

use std::net::UdpSocket;
use std::time::Duration;

use rondo_loop::{CallError, Host, LoopThread, Port, RunLoop, SetWaiterError, Watchdog, unblock};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

#[test]
fn a_thread_that_cannot_start_gives_an_error_and_a_later_one_starts() {
    let (run_loop, socket) = (RunLoop::current(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let port = Port::readable(&socket).start(|| ()).unwrap();

    // The address space has room for small allocations but not for a stack. Unlike a limit on threads, this binds root.
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let size = status.lines().find_map(|line| line.strip_prefix("VmSize:")).unwrap();
    let kib: u64 = size.trim_end_matches("kB").trim().parse().unwrap();
    let usual = getrlimit(Resource::As);
    setrlimit(Resource::As, Rlimit { current: Some((kib + 512) << 10), ..usual }).unwrap();
    let resident = LoopThread::spawn("resident");
    let watchdog = Watchdog::new(Duration::from_secs(1)).start();
    let host = Host::attach(|| ());
    let call = unblock(|| ());
    setrlimit(Resource::As, usual).unwrap();

    assert!(resident.is_err() && watchdog.is_err());
    assert!(matches!(host, Err(SetWaiterError::Watch(_))) && port.is_valid());
    assert!(matches!(run_loop.block_on(call).unwrap(), Err(CallError::NoWorker(_))));
    assert_eq!(run_loop.block_on(unblock(|| 1)).unwrap().unwrap(), 1);
}
