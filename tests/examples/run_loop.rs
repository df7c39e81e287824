//! The examples that use the loop alone.

use crate::support::*;

fn output(name: &str, arguments: &[&str]) -> Vec<String> {
    String::from_utf8(succeed(example(name).args(arguments)).stdout).unwrap().lines().map(|x| x.trim().into()).collect()
}

#[test]
fn observers_prints_a_turn() {
    assert_eq!(
        output("observers", &[]).join(" "),
        "ENTRY BEFORE_TIMERS BEFORE_SOURCES block BEFORE_WAITING AFTER_WAITING timer EXIT Finished"
    );
}

#[test]
fn timer_modes_pauses_only_the_default_timer_and_it_keeps_its_phase() {
    let lines = output("timer_modes", &[]);
    let times = |name| lines.iter().filter_map(|line| line.strip_suffix(name)).collect::<Vec<_>>();
    assert_eq!(times(" s: default timer"), ["1.0", "3.5", "4.0"]);
    assert_eq!(times(" s: common timer"), ["1.0", "2.0", "3.0", "4.0"]);
}

#[test]
fn release_pool_lowers_the_peak() {
    assert_eq!(
        output("release_pool", &[]),
        [
            "the loop's pool alone: peak 100 MiB, 0 MiB after the run",
            "a pool for each photo: peak 1 MiB, 0 MiB after the run"
        ]
    );
}

#[test]
fn download_reports_during_a_scroll_only_in_the_common_modes() {
    let progress = |mode| [25, 50, 75, 100].map(|percent| format!("{percent}% in {mode} mode")).join(", ");
    let lines = |modes| output("download", &["--modes", modes]).join(", ");
    assert_eq!(lines("common"), format!("{}, the scroll is over, received 4194304 bytes", progress("tracking")));
    assert_eq!(lines("default"), format!("the scroll is over, {}, received 4194304 bytes", progress("default")));
}

#[test]
#[cfg(target_os = "linux")]
fn daemon_echoes_reports_and_stops_cleanly_on_either_signal() {
    use std::io::{BufRead, BufReader};
    use std::time::Duration;

    use process_control::{ChildExt, Control};
    use rustix::process::{Pid, Signal, kill_process};

    const PATIENCE: Duration = Duration::from_secs(60);
    for signal in [Signal::INT, Signal::TERM] {
        let mut child = example("daemon").stdout(std::process::Stdio::piped()).spawn().unwrap();
        let (pid, stdout) = (Pid::from_child(&child), child.stdout.take().unwrap());
        // The time limit also ends a daemon that a failed assertion leaves behind.
        let end = std::thread::spawn(move || child.controlled().time_limit(PATIENCE).terminate_for_timeout().wait());
        let mut lines = BufReader::new(stdout).lines().map(Result::unwrap);

        let (client, mut reply) = (std::net::UdpSocket::bind("127.0.0.1:0").unwrap(), [0; 8]);
        client.set_read_timeout(Some(PATIENCE)).unwrap();
        client.send_to(b"hello", lines.next().unwrap().strip_prefix("listening on ").unwrap()).unwrap();
        assert_eq!((client.recv(&mut reply).unwrap(), &reply[..5]), (5, &b"hello"[..]));
        assert!(lines.any(|line| line == "1 echoed"));

        kill_process(pid, signal).unwrap();
        assert_eq!(lines.last().unwrap(), "stopped after 1");
        assert!(end.join().unwrap().unwrap().unwrap().success());
    }
}
