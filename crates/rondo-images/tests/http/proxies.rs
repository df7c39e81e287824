//! The proxy variables. A test plays the proxies and servers, and a child process downloads.

use std::io::Read;
use std::process::{self, Child, Stdio};
use std::{env, iter};

use crate::child::this_test;
use crate::server::{Connection, Server};
use crate::{Load, picture};

const URL_VARIABLE: &str = "RONDO_TEST_URL";

/// Each test begins with this. In the child it downloads, reports and exits.
fn servers<const N: usize>() -> [Server; N] {
    if let Ok(url) = env::var(URL_VARIABLE) {
        eprint!("{}", Load::start(url).wait().map_or_else(|error| error.to_string(), |_| "loaded".into()));
        process::exit(0);
    }
    [(); N].map(|()| Server::start())
}

struct Download(Child);

impl Download {
    fn start(url: &str, variables: &[(&str, &str)]) -> Self {
        let mut command = this_test();
        Self(command.env(URL_VARIABLE, url).envs(variables.iter().copied()).stderr(Stdio::piped()).spawn().unwrap())
    }

    fn outcome(self) -> String {
        String::from_utf8(self.0.wait_with_output().unwrap().stderr).unwrap()
    }

    #[track_caller]
    fn assert_loads_from(self, mut connection: Connection) {
        connection.promise(picture().len()).send(&picture());
        assert_eq!(self.outcome(), "loaded");
    }

    #[track_caller]
    fn assert_is_refused_by(self, mut tunnel: Connection) {
        tunnel.head(403, &[]);
        assert!(self.outcome().contains("403"));
    }
}

fn redirect(mut connection: Connection, to: &str) {
    connection.head(302, &[&format!("Location: {to}"), "Content-Length: 0"]);
}

#[test]
fn each_scheme_has_its_own_variable_and_falls_back_on_all_proxy() {
    let [origin, proxy, wrong] = servers();
    let (plain, secure) = (origin.url("/a"), format!("https://{}/a", origin.address));
    let (right, other) = (&*proxy.url(""), &*wrong.url(""));
    for variables in [
        [("HTTPS_PROXY", other), ("ALL_PROXY", other), ("HTTP_PROXY", right)],
        [("https_proxy", other), ("HTTP_PROXY", other), ("http_proxy", &proxy.address)],
        [("https_proxy", other), ("http_proxy", ""), ("ALL_PROXY", right)],
    ] {
        Download::start(&plain, &variables).assert_loads_from(proxy.expect(&plain));
    }
    for variables in [
        [("HTTP_PROXY", other), ("all_proxy", other), ("HTTPS_PROXY", right)],
        [("http_proxy", other), ("HTTPS_PROXY", other), ("https_proxy", right)],
        [("http_proxy", other), ("ALL_PROXY", other), ("all_proxy", right)],
    ] {
        Download::start(&secure, &variables).assert_is_refused_by(proxy.expect(&origin.address));
    }
    origin.assert_unvisited();
    Download::start(&plain, &[("HTTPS_PROXY", other)]).assert_loads_from(origin.expect("/a"));
    let download = Download::start(&secure, &[("HTTP_PROXY", other)]);
    drop(origin.accept());
    assert_ne!(download.outcome(), "loaded");
    wrong.assert_unvisited();
}

#[track_caller]
fn assert_receives(connection: &mut Connection, expected: &[u8]) {
    let mut bytes = vec![0; expected.len()];
    connection.0.read_exact(&mut bytes).unwrap();
    assert_eq!(bytes, expected);
}

#[test]
fn socks_carries_the_request_and_socks5h_leaves_the_name_to_the_proxy() {
    let [origin, proxy] = servers();
    let port: u16 = origin.address.rsplit_once(':').unwrap().1.parse().unwrap();
    for (scheme, host, target) in
        [("socks5", "127.0.0.1", &b"\x01\x7f\0\0\x01"[..]), ("socks5h", "localhost", b"\x03\x09localhost")]
    {
        let value = format!("{scheme}://ada:a%2Fb@{}", proxy.address);
        let download = Download::start(&format!("http://{host}:{port}/a"), &[("ALL_PROXY", &value)]);
        let mut connection = proxy.accept();
        assert_receives(&mut connection, &[5, 2, 2, 0]);
        assert_receives(connection.send(&[5, 2]), b"\x01\x03ada\x03a/b");
        assert_receives(connection.send(&[1, 0]), &[&[5, 1, 0], target, &port.to_be_bytes()].concat());
        assert_eq!(connection.send(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).read_request(), "/a");
        download.assert_loads_from(connection);
    }
    origin.assert_unvisited();
}

#[test]
fn the_proxy_is_chosen_anew_for_each_redirect() {
    let [origin, plain, secure] = servers();
    let (exempt, proxied) = (origin.url("/exempt"), origin.url("/b").replace("127.0.0.1", "localhost"));
    let variables = [("http_proxy", &*plain.address), ("https_proxy", &secure.address), ("NO_PROXY", "127.0.0.0/8")];
    let download = Download::start(&exempt, &variables);
    redirect(origin.expect("/exempt"), &proxied);
    redirect(plain.expect(&proxied), &exempt);
    redirect(origin.expect("/exempt"), &proxied);
    redirect(plain.expect(&proxied), &proxied.replace("http:", "https:"));
    download.assert_is_refused_by(secure.expect(&origin.address.replace("127.0.0.1", "localhost")));
    origin.assert_unvisited();
}

#[test]
fn a_proxy_that_is_unusable_is_an_error_and_is_never_gone_round() {
    let [origin, proxy] = servers();
    let (url, at) = (origin.url("/a"), &proxy.address);
    let values = [format!("ftp://ada:secret@{at}"), format!("ada:a secret@{at}"), format!("ada:secret@{at}00000")];
    for (variable, value) in iter::zip(["http_proxy", "HTTP_PROXY", "all_proxy"], &values) {
        let outcome = Download::start(&url, &[(variable, value), ("ALL_PROXY", at)]).outcome().to_lowercase();
        let reason = format!("{} is not the url of an http, https or socks proxy", variable.to_lowercase());
        assert_eq!(outcome, format!("{url}: cannot be downloaded: {reason}"));
    }
    for scheme in ["http", "https", "socks4", "socks4a", "socks5", "socks5h"] {
        let download = Download::start(&url, &[("ALL_PROXY", &format!("{scheme}://ada:secret@{at}"))]);
        drop(proxy.accept());
        let outcome = download.outcome();
        assert!(outcome.starts_with(&url) && !outcome.contains("secret"), "{outcome}");
    }
    origin.assert_unvisited();
}
