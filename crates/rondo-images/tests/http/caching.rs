//! Downloads in the disk cache. Each load has a loader of its own, as a new launch has.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::*;

const FRESH: &str = "Cache-Control: private, max-age=1000";

struct App {
    server: Server,
    folder: TempDir,
}

impl App {
    fn new() -> Self {
        Self { server: Server::start(), folder: tempfile::tempdir().unwrap() }
    }

    fn launch(&self) -> ImageLoader {
        let loader = ImageLoader::new();
        loader.set_disk_cache(DiskCache::new(self.folder.path()));
        loader
    }

    fn provider(&self, path: &str) -> UrlProvider {
        UrlProvider::new(self.server.url(path))
    }

    /// Loads `source` while `serve` plays the server, which must be asked nothing else.
    #[track_caller]
    fn try_load(&self, source: impl Into<ImageSource>, serve: impl FnOnce(&Server)) -> Loaded {
        let loader = self.launch();
        let load = Load::with(&loader, request(source, 8), ImagePriority::Visible);
        serve(&self.server);
        let loaded = load.wait();
        self.server.assert_unvisited();
        loaded
    }

    #[track_caller]
    fn load(&self, source: impl Into<ImageSource>, serve: impl FnOnce(&Server)) {
        assert_eq!(self.try_load(source, serve).unwrap().pixel(0, 0), BLUE);
    }

    #[track_caller]
    fn download(&self, path: &str, headers: &[&str]) {
        self.load(self.provider(path), |server| {
            let (mut connection, sent) = server.expect_with_headers(path);
            assert!(!sent.contains("if-"), "{sent}");
            connection.reply(200, headers, &picture());
        });
    }

    /// All names and contents.
    fn on_disk(&self) -> String {
        fn dump(path: &Path) -> String {
            let children = fs::read_dir(path).into_iter().flatten().map(|child| dump(&child.unwrap().path()));
            let content = fs::read(path).unwrap_or_default();
            format!("{path:?}{}{}", String::from_utf8_lossy(&content), children.collect::<String>())
        }
        dump(self.folder.path())
    }
}

#[test]
fn a_fresh_download_needs_no_server_but_keeps_to_the_byte_limit() {
    if passed_without_proxies() {
        return;
    }
    let app = App::new();
    let by_date = ["Date: Sun, 06 Nov 1994 08:49:37 GMT", "Expires: Mon, 07 Nov 1994 08:49:37 GMT"];
    let by_guess = ["Last-Modified: Sun, 06 Nov 1994 08:49:37 GMT"];
    for (path, headers) in [("/a", &[FRESH, "Vary: Accept-Encoding"][..]), ("/b", &by_date), ("/c", &by_guess)] {
        app.download(path, headers);
        app.load(app.provider(path), |_| {});
    }
    let limited = app.provider("/a").with_limits(DownloadLimits { bytes: 100, ..NO_LIMITS });
    assert!(matches!(app.try_load(limited, |_| {}).unwrap_err().kind(), ImageErrorKind::DownloadTooLarge(100)));
    let reload = app.provider("/a").with_header("Cache-Control", "no-cache");
    app.load(reload, |server| server.expect("/a").reply(200, &[], &picture()));
}

#[test]
fn a_stale_download_is_revalidated_and_then_fresh_again() {
    if passed_without_proxies() {
        return;
    }
    let (app, date) = (App::new(), "Sun, 06 Nov 1994 08:49:37 GMT");
    let (modified, since) = (format!("Last-Modified: {date}"), format!("if-modified-since: {}", date.to_lowercase()));
    for (path, headers, condition) in [
        ("/a", &["ETag: \"1\""][..], "if-none-match: \"1\""),
        ("/b", &[&modified, "Cache-Control: No-Cache"], &since),
        ("/c", &["ETag: W/\"1\"", FRESH, "Age: 18446744073709551615"], "if-none-match: w/\"1\""),
    ] {
        app.download(path, headers);
        app.load(app.provider(path), |server| {
            let (mut connection, sent) = server.expect_with_headers(path);
            assert!(sent.contains(condition), "{sent}");
            connection.head(304, &[FRESH]);
        });
        app.load(app.provider(path), |_| {});
    }
}

#[test]
fn a_stale_download_is_replaced_or_withdrawn_as_the_server_says() {
    if passed_without_proxies() {
        return;
    }
    let app = App::new();
    let answer = |status, headers: &[&str], body: &[u8]| {
        app.try_load(app.provider("/a"), |server| server.expect("/a").reply(status, headers, body))
    };
    app.download("/a", &["ETag: \"first\""]);
    assert!(answer(500, &[], b"").is_err() && app.on_disk().contains("first"));
    let mut other = picture();
    other[54..].fill(0xFF);
    assert_eq!(answer(200, &["ETag: \"second\""], &other).unwrap().pixel(0, 0), u32::MAX);
    assert_eq!(answer(304, &[], b"").unwrap().pixel(0, 0), u32::MAX);
    app.load(app.provider("/a"), |server| {
        server.expect("/a").head(304, &["ETag: \"third\""]);
        server.expect("/a").reply(200, &["ETag: \"third\""], &picture());
    });
    assert!(answer(404, &[FRESH], b"").is_err());
    app.download("/a", &["ETag: \"fourth\""]);
    assert!(answer(200, &["Cache-Control: no-store"], &picture()).is_ok());
    assert!(!app.on_disk().contains("RONDOIMG"));
}

#[test]
fn what_must_not_or_cannot_be_used_again_is_not_kept() {
    if passed_without_proxies() {
        return;
    }
    let app = App::new();
    for headers in [&[FRESH, "Cache-Control: No-Store"][..], &[FRESH, "Vary: Accept, *"], &[]] {
        app.download("/a", headers);
    }
    for body in [&b"<html>"[..], &picture()[..1000]] {
        assert!(app.try_load(app.provider("/a"), |server| server.expect("/a").reply(200, &[FRESH], body)).is_err());
    }
    assert!(!app.on_disk().contains("RONDOIMG"));
}

#[test]
fn one_users_picture_is_not_served_to_another_and_no_secret_is_written() {
    if passed_without_proxies() {
        return;
    }
    let app = App::new();
    let with_password = |password| UrlProvider::new(format!("http://ada:{password}@{}/a?s=secret", app.server.address));
    let plain = app.provider("/a?s=secret");
    let users = [
        plain.clone().with_header("Authorization", "Bearer secret1"),
        plain.clone().with_header("Authorization", "Bearer secret2"),
        plain.clone().with_header("Cookie", "secret3"),
        with_password("secret4"),
        with_password("secret5"),
        plain,
    ];
    for user in &users {
        app.load(user.clone(), |server| {
            let signed = ["Cache-Control: public, max-age=1000", "Location: /b?signature=secret"];
            server.expect("/a?s=secret").reply(301, &signed, b"");
            server.expect("/b?signature=secret").reply(200, &[FRESH, "Set-Cookie: secret"], &picture());
        });
    }
    for user in users {
        app.load(user, |server| server.expect("/a?s=secret").reply(301, &["Location: /b?signature=secret"], b""));
    }
    assert!(!app.on_disk().contains("secret"));
}

#[test]
fn each_redirect_has_its_own_freshness_and_invalidate_reaches_them_all() {
    if passed_without_proxies() {
        return;
    }
    let app = App::new();
    let serve_all = |server: &Server| {
        server.expect("/a").reply(301, &[FRESH, "Location: /b"], b"");
        server.expect("/b").reply(302, &["Location: /c"], b"");
        server.expect("/c").reply(200, &[FRESH], &picture());
    };
    app.load(app.provider("/a"), serve_all);
    app.load(app.provider("/a"), |server| server.expect("/b").reply(302, &["Location: /c"], b""));
    app.launch().invalidate(&app.provider("/a").into());
    app.load(app.provider("/a"), serve_all);

    let loader = app.launch();
    loader.invalidate(&app.provider("/a").into());
    let load = Load::with(&loader, request(app.provider("/a"), 8), ImagePriority::Visible);
    serve_all(&app.server);
    load.assert_blue();
}

#[test]
fn a_wrapped_download_is_retried_shared_cached_as_it_came_and_invalidated() {
    #[derive(Clone)]
    struct Reversed(UrlProvider);
    impl ImageProvider for Reversed {
        fn key(&self) -> ImageKey {
            ImageKey::new("reversed", 0)
        }
        fn pace(&self) -> ImagePace {
            self.0.pace()
        }
        fn provide(&self, delivery: ImageDelivery) {
            self.0.provide(delivery.intercept(|answer, delivery| {
                let bytes = answer.and_then(ImageData::into_bytes);
                delivery.complete(bytes.map(|bytes| ImageData::from_original(Vec::from_iter(bytes.into_iter().rev()))));
            }));
        }
    }
    if passed_without_proxies() {
        return;
    }
    let (app, reversed) = (App::new(), Vec::from_iter(picture().into_iter().rev()));
    let (source, loader) = (ImageSource::from_provider(Reversed(app.provider("/a"))), app.launch());
    let sizes = [8, 9].map(|side| Load::with(&loader, request(&source, side), ImagePriority::Visible));
    app.server.expect("/a").reply(503, &[], b"");
    app.server.expect("/a").reply(200, &[FRESH], &reversed);
    sizes.into_iter().for_each(Load::assert_blue);
    drop(loader);
    app.load(&source, |_| {});
    app.launch().invalidate(&source);
    app.load(&source, |server| server.expect("/a").reply(200, &[], &reversed));
}
