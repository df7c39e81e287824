//! What goes out and how the answer is unpacked: URLs, headers and gzip.

use std::io::Write;
use std::sync::Mutex;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::*;

fn gzip(bytes: &[u8], level: Compression) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), level);
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_url_is_taken_as_a_browser_takes_it() {
    if passed_without_proxies() {
        return;
    }
    let server = Server::start();
    let full_width = server.url("/host").replace("127", "１２７").replace("http", "HTTP");
    for (url, path) in [
        (server.url("/a b.png"), "/a%20b.png"),
        (format!(" \t{}\r\n", server.url("/x/../é%20[1]|^`{}.png?q=ü \"{|}`^\\#part")), ""),
        (server.url("?100%"), "/?100%"),
        (full_width, "/host"),
    ] {
        let load = Load::start(url);
        let mut connection = server.accept();
        let asked = connection.read_request();
        let is_encoded = asked.starts_with("/%C3%A9%20[1]") && asked.ends_with(".png?q=%C3%BC%20%22{|}`^\\");
        assert!(if path.is_empty() { is_encoded } else { asked == path }, "{asked}");
        connection.reply(200, &[], &picture());
        load.assert_blue();
    }
    assert_eq!(ImageSource::from_url(" http://A.test/a b#c"), ImageSource::from_url("http://a.test:80/a%20b"));
}

#[test]
fn gzip_is_unpacked_and_progress_counts_what_travels() {
    if passed_without_proxies() {
        return;
    }
    let (server, packed, latest) = (Server::start(), gzip(&picture(), Compression::best()), Rc::new(Cell::new(None)));
    let (load, note) = (Load::start(server.url("/a")), latest.clone());
    load.task.on_progress(move |progress| note.set(Some(progress)));
    let (mut connection, headers) = server.expect_with_headers("/a");
    assert!(headers.contains("accept-encoding: gzip"));
    let (most, rest) = packed.split_at(packed.len() - 4);
    connection.head(200, &["Content-Encoding: GZip", &format!("Content-Length: {}", packed.len())]).send(most);
    run_until(|| latest.get() == Some(ImageProgress { received: most.len() as u64, total: Some(packed.len() as u64) }));
    connection.send(rest);
    load.assert_blue();
}

#[test]
fn the_byte_limit_counts_what_comes_out_of_gzip_and_bad_gzip_is_an_error() {
    if passed_without_proxies() {
        return;
    }
    let (server, file) = (Server::start(), picture());
    let outcome = |coding: &str, body: &[u8], limit: usize| {
        let load = Load::limited(server.url("/a"), DownloadLimits { bytes: limit as u64, ..NO_LIMITS });
        server.expect("/a").head(200, &[&format!("Content-Encoding: {coding}")]).0.get_mut().write_all(body).ok();
        load.wait().map(drop).map_err(|error| error.kind().to_string())
    };
    let (packed, too_large) = (gzip(&file, Compression::best()), "is larger than the download limit of 1000 bytes");
    assert_eq!(outcome("gzip", &packed, 1000).unwrap_err(), too_large);
    assert_eq!(outcome("gzip", &gzip(&[], Compression::best()).repeat(200), 1000).unwrap_err(), too_large);
    assert_eq!(outcome("gzip", &packed[..packed.len() - 9], 9000).unwrap_err(), "is cut short");
    assert!(outcome("gzip", &file, 9000).unwrap_err().starts_with("is damaged: gzip"));
    assert_eq!(outcome("br", &file, 9000).unwrap_err(), "is not supported: the content encoding br");
    assert_eq!(outcome("gzip", &gzip(&file, Compression::none()), file.len()), Ok(()));
    assert_eq!(outcome("UTF-8", &file, 9000), Ok(()));
}

#[test]
fn headers_go_to_their_own_origin_and_no_other() {
    if passed_without_proxies() {
        return;
    }
    let (server, other_port) = (Server::start(), Server::start());
    let other_host = server.url("/c").replace("127.0.0.1", "localhost");
    for (elsewhere, its_server) in [(other_port.url("/c"), &other_port), (other_host, &server)] {
        let provider = UrlProvider::new(server.url("/a")).with_header("Authorization", "replaced");
        let provider = provider.with_header("authorization", "Bearer secret").with_header("X-Key", "secret");
        let load = Load::of(provider.with_header("User-Agent", "secret/1"));
        for (server, path, secrets, next) in [
            (&server, "/a", 3, server.url("/b")),
            (&server, "/b", 3, elsewhere),
            (its_server, "/c", 0, server.url("/d")),
            (&server, "/d", 0, String::new()),
        ] {
            let (mut connection, headers) = server.expect_with_headers(path);
            assert_eq!((headers.matches("secret").count(), headers.contains("replaced")), (secrets, false), "{path}");
            assert_eq!(headers.matches("user-agent").count(), 1);
            connection.reply(302, &[&format!("Location: {next}")], b"");
        }
        load.failure();
    }
}

#[test]
fn sources_with_different_headers_are_different_pictures() {
    let source = |headers: &[(&str, &str)]| {
        let plain = UrlProvider::new("http://a.test/");
        ImageSource::from(headers.iter().fold(plain, |provider, (name, value)| provider.with_header(name, value)))
    };
    assert_eq!(source(&[]), ImageSource::from_url("http://a.test/"));
    assert_eq!(source(&[("A", "1"), ("b", "2")]), source(&[("B", "2"), ("a", "1")]));
    for other in [&[][..], &[("a", "2")], &[("b", "1")], &[("a", "1"), ("b", "\n")]] {
        assert_ne!(source(&[("a", "1")]), source(other));
    }
}

#[test]
fn a_bad_header_is_an_error_and_no_secret_shows_in_errors_logs_or_debug() {
    static LOGGED: Mutex<String> = Mutex::new(String::new());
    struct Recorder;
    impl log::Log for Recorder {
        fn enabled(&self, _: &log::Metadata<'_>) -> bool {
            true
        }
        fn log(&self, record: &log::Record<'_>) {
            LOGGED.lock().unwrap().push_str(&record.args().to_string());
        }
        fn flush(&self) {}
    }
    if passed_without_proxies() {
        return;
    }
    log::set_logger(&Recorder).unwrap();
    log::set_max_level(log::LevelFilter::Debug);
    let server = Server::start();
    for (name, value, wanted) in [
        ("X-Key", "hush\r\nX-Other: 1", Some(HeaderError::Value("x-key".into()))),
        ("X-Key", "hush\n", Some(HeaderError::Value("x-key".into()))),
        ("Authorization: Bearer hush", "", Some(HeaderError::Name)),
        ("", "hush", Some(HeaderError::Name)),
        ("Content-Length", "1", Some(HeaderError::Reserved("content-length".into()))),
        ("X-Key", "hush", None),
    ] {
        let provider = UrlProvider::new(format!("http://ada:hush@{}/a", server.address)).with_header(name, value);
        let load = Load::of(provider.clone());
        if wanted.is_none() {
            server.expect("/a").reply(401, &[], b"");
        }
        let error = load.wait().unwrap_err();
        let found = if let ImageErrorKind::BadHeader(found) = error.kind() { Some(found.clone()) } else { None };
        assert_eq!(found, wanted);
        let shown = format!("{error} {error:?} {provider:?} {:?}", request(provider.clone(), 8));
        assert!(!shown.contains("hush"), "{shown}");
    }
    server.assert_unvisited();
    let logged = LOGGED.lock().unwrap().clone();
    assert!(logged.contains(&server.address) && !logged.contains("hush"), "{logged}");
}
