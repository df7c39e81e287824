//! Pictures from URLs. These run on the real clock, since sockets know no other.

mod caching;
mod certificates;
mod child;
mod proxies;
mod requests;
mod retries;
mod server;

use std::cell::{Cell, RefCell};
use std::io::{Cursor, Read};
use std::num::NonZeroUsize;
use std::rc::Rc;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use rondo_images::*;
use rondo_loop::{RunLoop, RunResult};

use crate::child::passed_without_proxies;
use crate::server::{PATIENCE, Server};

const BLUE: u32 = 0xFF00_00FF;
/// With these, only a cancellation can end a stalled download before the test's patience does.
const NO_LIMITS: DownloadLimits = DownloadLimits { stall: Duration::MAX, total: Duration::MAX, bytes: u64::MAX };

fn picture() -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image::RgbImage::from_pixel(40, 40, image::Rgb([0, 0, 255])).write_to(&mut file, image::ImageFormat::Bmp).unwrap();
    file.into_inner()
}

fn request(source: impl Into<ImageSource>, side: u32) -> ImageRequest {
    ImageRequest::new(source, PixelSize::new(side, side), ContentMode::Fit)
}

#[track_caller]
fn run_until(condition: impl FnMut() -> bool) {
    assert_eq!(RunLoop::current().run_until(condition, PATIENCE), RunResult::ConditionMet);
}

type Loaded = Result<Arc<Bitmap>, ImageError>;

struct Load {
    task: ImageTask,
    result: Rc<RefCell<Option<Loaded>>>,
}

impl Load {
    fn with(loader: &ImageLoader, request: ImageRequest, priority: ImagePriority) -> Self {
        let result = Rc::new(RefCell::new(None));
        let slot = result.clone();
        Self { task: loader.load(request, priority, move |loaded| *slot.borrow_mut() = Some(loaded)), result }
    }

    fn limited(url: String, limits: DownloadLimits) -> Self {
        Self::with(
            &ImageLoader::current(),
            request(ImageSource::from_url_with_limits(url, limits), 8),
            ImagePriority::Visible,
        )
    }

    fn of(source: impl Into<ImageSource>) -> Self {
        Self::with(&ImageLoader::current(), request(source, 8), ImagePriority::Visible)
    }

    fn start(url: String) -> Self {
        Self::limited(url, DownloadLimits::default())
    }

    #[track_caller]
    fn wait(self) -> Loaded {
        run_until(|| self.result.borrow().is_some());
        self.result.take().unwrap()
    }

    #[track_caller]
    fn assert_blue(self) {
        assert_eq!(self.wait().unwrap().pixel(0, 0), BLUE);
    }

    #[track_caller]
    fn failure(self) -> ImageErrorKind {
        self.wait().unwrap_err().kind().clone()
    }
}

#[test]
fn redirects_are_followed_but_not_for_ever() {
    if passed_without_proxies() {
        return;
    }
    let server = Server::start();
    let load = Load::start(server.url("/old"));
    server.expect("/old").head(301, &["Location: /newer", "Content-Length: 0"]);
    server.expect("/newer").head(307, &[&format!("Location: {}", server.url("/newest")), "Content-Length: 0"]);
    server.expect("/newest").promise(picture().len()).send(&picture());
    load.assert_blue();

    let load = Load::start(server.url("/circle"));
    for _ in 0..=10 {
        server.expect("/circle").head(302, &["Location: /circle", "Content-Length: 0"]);
    }
    assert!(load.failure().to_string().contains("too many redirects"));
}

#[test]
fn a_redirect_is_resolved_against_its_url_and_takes_no_password_to_another_server() {
    if passed_without_proxies() {
        return;
    }
    let (server, other) = (Server::start(), Server::start());
    let load = Load::start(format!("http://ada:secret@{}/a/b/c", server.address));
    let elsewhere = format!("//{}/e", other.address);
    for (server, path, has_password, location) in [
        (&server, "/a/b/c", true, "../é d?x=1#part"),
        (&server, "/a/%C3%A9%20d?x=1", true, &elsewhere),
        (&other, "/e", false, "file:///a.png"),
    ] {
        let mut connection = server.accept();
        let head = connection.read_head();
        assert_eq!(head[0], format!("GET {path} HTTP/1.1"));
        assert_eq!(head.iter().any(|line| line.to_lowercase().starts_with("authorization")), has_password, "{path}");
        connection.head(302, &[&format!("Location: {location}"), "Content-Length: 5"]).send(b"Moved");
    }
    assert!(load.failure().to_string().contains("a redirect leads to no http or https URL"));
}

#[test]
fn an_error_names_the_status_and_the_url_but_no_password() {
    if passed_without_proxies() {
        return;
    }
    let server = Server::start();
    for status in [404, 500] {
        let load = Load::start(format!("http://ada:secret@{}/a@b", server.address));
        server.expect("/a@b").head(status, &["Content-Length: 0"]);
        let expected =
            format!("{}: cannot be downloaded: the server answered with status {status}", server.url("/a@b"));
        assert_eq!(load.wait().unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_page_in_place_of_a_picture_is_an_error_and_is_not_kept() {
    if passed_without_proxies() {
        return;
    }
    let server = Server::start();
    let load = Load::start(server.url("/a"));
    server.expect("/a").promise(6).send(b"<html>");
    assert!(matches!(load.failure(), ImageErrorKind::UnknownFormat));
    let load = Load::start(server.url("/a"));
    server.expect("/a").promise(picture().len()).send(&picture());
    load.assert_blue();
}

#[test]
fn what_is_no_http_url_is_an_error() {
    if passed_without_proxies() {
        return;
    }
    for url in ["", "a picture.png", "file:///a.png"] {
        assert!(matches!(Load::start(url.into()).failure(), ImageErrorKind::Io(_)), "{url}");
    }
}

#[test]
fn a_body_may_come_with_no_length() {
    if passed_without_proxies() {
        return;
    }
    let (server, file) = (Server::start(), picture());
    let load = Load::start(server.url("/until-closed"));
    server.expect("/until-closed").head(200, &[]).send(&file);
    load.assert_blue();
    let load = Load::start(server.url("/chunked"));
    let chunks = [format!("{:x}\r\n", file.len()).as_bytes(), &file, b"\r\n0\r\n\r\n"].concat();
    server.expect("/chunked").head(200, &["Transfer-Encoding: chunked"]).send(&chunks);
    load.assert_blue();
}

#[test]
fn a_cut_connection_is_reported_as_such() {
    if passed_without_proxies() {
        return;
    }
    let (server, file) = (Server::start(), picture());
    for headers in [&[&*format!("Content-Length: {}", file.len())][..], &[]] {
        let load = Load::start(server.url("/a"));
        server.expect("/a").head(200, headers).send(&file[..1000]);
        assert!(matches!(load.failure(), ImageErrorKind::Truncated));
    }
}

#[test]
fn a_stall_times_out_before_or_within_the_body() {
    if passed_without_proxies() {
        return;
    }
    let (server, brief) = (Server::start(), Duration::from_millis(500));
    let limits = [DownloadLimits { stall: brief, ..NO_LIMITS }, DownloadLimits { total: brief, ..NO_LIMITS }];
    for (limits, answers) in limits.into_iter().flat_map(|limits| [(limits, false), (limits, true)]) {
        let load = Load::limited(server.url("/a"), limits);
        let mut connection = server.expect("/a");
        if answers {
            connection.promise(100).send(b"BM");
        }
        assert!(matches!(load.failure(), ImageErrorKind::TimedOut));
        connection.assert_hung_up();
    }
}

#[test]
fn a_file_past_the_limit_is_refused_from_its_header_or_as_it_passes_it() {
    if passed_without_proxies() {
        return;
    }
    let (server, file) = (Server::start(), picture());
    let up_to = |bytes: usize| Load::limited(server.url("/a"), DownloadLimits { bytes: bytes as u64, ..NO_LIMITS });
    let load = up_to(file.len());
    server.expect("/a").promise(file.len()).send(&file);
    load.assert_blue();
    for states_length in [true, false] {
        let load = up_to(file.len() - 1);
        let mut connection = server.expect("/a");
        if states_length {
            connection.promise(file.len());
        } else {
            connection.head(200, &[]).send(&file);
        }
        assert!(matches!(load.failure(), ImageErrorKind::DownloadTooLarge(_)));
        connection.assert_hung_up();
    }
}

#[test]
fn progress_is_reported_as_the_body_arrives() {
    if passed_without_proxies() {
        return;
    }
    let (server, file, latest) = (Server::start(), picture(), Rc::new(Cell::new(None)));
    let (load, note) = (Load::start(server.url("/a")), latest.clone());
    load.task.on_progress(move |progress| note.set(Some(progress)));
    let mut connection = server.expect("/a");
    connection.promise(file.len());
    for received in [1000, 2000] {
        connection.send(&file[received - 1000..received]);
        run_until(|| latest.get() == Some(ImageProgress { received: received as u64, total: Some(file.len() as u64) }));
    }
    connection.send(&file[2000..]);
    load.assert_blue();
}

#[test]
fn stalled_downloads_hold_up_no_file_and_cancelling_one_starts_the_most_urgent() {
    if passed_without_proxies() {
        return;
    }
    let (server, folder, loader) =
        (Server::start(), tempfile::tempdir().unwrap(), ImageLoader::with_workers(NonZeroUsize::MIN));
    let start = |path: &str, priority| {
        Load::with(&loader, request(ImageSource::from_url_with_limits(server.url(path), NO_LIMITS), 8), priority)
    };
    let stall = |nth| (start(&format!("/{nth}"), ImagePriority::Visible), server.expect(&format!("/{nth}")));
    let mut stalled: Vec<_> = (0..6).map(stall).collect();
    let _waiting = start("/waiting", ImagePriority::Ahead(5));
    let promoted = start("/promoted", ImagePriority::Ahead(9));

    let path = folder.path().join("local.bmp");
    std::fs::write(&path, picture()).unwrap();
    Load::with(&loader, request(path, 8), ImagePriority::Prefetch).assert_blue();

    promoted.task.set_priority(ImagePriority::Visible);
    let (load, connection) = stalled.pop().unwrap();
    drop(load);
    connection.assert_hung_up();
    server.expect("/promoted").promise(picture().len()).send(&picture());
    promoted.assert_blue();
}

#[test]
fn a_thread_that_quits_hangs_up_on_all_its_downloads() {
    if passed_without_proxies() {
        return;
    }
    let server = Server::start();
    let app = thread::spawn(move || {
        let start = |path| {
            Load::limited(server.url(path), NO_LIMITS).task.detach();
            server.expect(path)
        };
        let mut connections = ["/no-answer", "/half-a-body"].map(start);
        connections[1].promise(100).send(b"BM");
        connections
    });
    app.join().unwrap().into_iter().for_each(server::Connection::assert_hung_up);
}

#[test]
fn https_speaks_tls_and_never_falls_back() {
    if passed_without_proxies() {
        return;
    }
    const HANDSHAKE: u8 = 22;
    let server = Server::start();
    let load = Load::start(format!("https://{}/a", server.address));
    let (mut connection, mut first) = (server.accept(), [0]);
    connection.0.read_exact(&mut first).unwrap();
    connection.promise(100);
    assert_eq!(first, [HANDSHAKE]);
    assert!(matches!(load.failure(), ImageErrorKind::Io(_)));
}
