//! Asking again, after a busy server or a dead connection.

use std::time::{Instant, SystemTime};

use crate::*;

fn quick(url: String) -> UrlProvider {
    UrlProvider::new(url).with_retries(DownloadRetries { first_wait: Duration::from_millis(40), ..Default::default() })
}

#[test]
fn a_busy_server_is_asked_three_more_times_with_waits_that_double() {
    if passed_without_proxies() {
        return;
    }
    let server = Server::start();
    let load = Load::of(quick(server.url("/a")));
    let mut connection = server.expect("/a");
    for (status, least) in [(503, 40), (429, 80), (503, 160)] {
        let start = Instant::now();
        connection.reply(status, &["Retry-After: soon"], b"Busy");
        connection = server.expect("/a");
        assert!(start.elapsed() >= Duration::from_millis(least));
    }
    connection.reply(429, &[], b"");
    assert!(matches!(load.failure(), ImageErrorKind::HttpStatus(429)));
    server.assert_unvisited();
}

#[test]
fn retry_after_is_honoured_in_seconds_and_as_a_date_by_the_servers_clock() {
    if passed_without_proxies() {
        return;
    }
    let server = Server::start();
    let load = Load::of(quick(server.url("/old")).with_header("X-Key", "k"));
    server.expect("/old").reply(302, &["Location: /a"], b"");
    let dates = ["Date: Sun, 06 Nov 1994 08:49:37 GMT", "Retry-After: Sun, 06 Nov 1994 08:49:38 GMT"];
    let mut connection = server.expect("/a");
    for headers in [&["Retry-After: 1"][..], &dates] {
        let start = Instant::now();
        connection.reply(503, headers, b"");
        let (next, sent) = server.expect_with_headers("/a");
        assert!(start.elapsed() >= Duration::from_secs(1) && sent.contains("x-key: k"));
        connection = next;
    }
    connection.reply(200, &[], &picture());
    load.assert_blue();
}

#[test]
fn a_wait_beyond_the_limits_fails_at_once() {
    if passed_without_proxies() {
        return;
    }
    let server = Server::start();
    let tomorrow = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(86_400));
    let brief = DownloadLimits { total: Duration::from_secs(20), ..NO_LIMITS };
    for (value, limits) in [("31", NO_LIMITS), (&tomorrow, NO_LIMITS), (&"9".repeat(30), NO_LIMITS), ("25", brief)] {
        let load = Load::limited(server.url("/a"), limits);
        server.expect("/a").reply(429, &[&format!("Retry-After: {value}")], b"");
        assert!(matches!(load.failure(), ImageErrorKind::HttpStatus(429)), "{value}");
    }
}

#[test]
fn downloads_that_wait_hold_up_no_other_and_can_be_cancelled() {
    if passed_without_proxies() {
        return;
    }
    let server = Server::start();
    let wait = |path: &str, seconds: u32| {
        let patient = DownloadRetries { longest_wait: Duration::MAX, ..Default::default() };
        let load = Load::of(UrlProvider::new(server.url(path)).with_retries(patient));
        server.expect(path).reply(503, &[&format!("Retry-After: {seconds}")], b"");
        load
    };
    let waiting: Vec<_> = (0..12).map(|nth| wait(&format!("/{nth}"), 200)).collect();
    drop((waiting, wait("/cancelled", 1)));
    assert!(ImageLoader::current().is_idle());

    let later = wait("/later", 2);
    server.expect("/later").reply(200, &[], &picture());
    later.assert_blue();
    server.assert_unvisited();
}

#[test]
fn downloads_that_stall_hold_up_no_retry() {
    if passed_without_proxies() {
        return;
    }
    let server = Server::start();
    let load = Load::start(server.url("/a"));
    server.expect("/a").reply(503, &["Retry-After: 2"], b"");
    // So that the threads that exist are idle, and take the next downloads.
    thread::sleep(Duration::from_millis(200));
    let _stalled = ["/1", "/2", "/3"].map(|path| (Load::limited(server.url(path), NO_LIMITS), server.expect(path)));
    server.expect("/a").reply(200, &[], &picture());
    load.assert_blue();
}

#[test]
fn a_kept_connection_that_dies_is_replaced_once_and_a_new_one_is_not() {
    if passed_without_proxies() {
        return;
    }
    let server = Server::start();
    for second_dies in [false, true] {
        // A redirect makes sure that the next request is on the same thread, and so on the same connection.
        let load = Load::start(server.url(&format!("/{second_dies}")));
        let mut kept = server.expect(&format!("/{second_dies}"));
        assert_eq!(kept.send(b"HTTP/1.1 302 Found\r\nLocation: /b\r\nContent-Length: 0\r\n\r\n").read_request(), "/b");
        drop(kept);
        let mut second = server.expect("/b");
        if !second_dies {
            second.reply(200, &[], &picture());
        }
        drop(second);
        assert_eq!(load.wait().is_err(), second_dies);
    }
    let load = Load::start(server.url("/c"));
    drop(server.expect("/c"));
    assert!(matches!(load.failure(), ImageErrorKind::Truncated));
    server.assert_unvisited();
}
