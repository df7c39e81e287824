//! Image views that show URLs, from a loopback server.

#[path = "../crates/rondo-images/tests/http/child.rs"]
#[allow(dead_code, reason = "the loader's tests use more of it")]
mod child;
#[path = "../crates/rondo-images/tests/http/server.rs"]
#[allow(dead_code, reason = "the loader's tests use more of it")]
mod server;

use std::io::Cursor;
use std::thread;

use rondo_ui::testing::Harness;
use rondo_ui::*;

use crate::child::passed_without_proxies;
use crate::server::Server;

const BLUE: u32 = 0xFF00_00FF;

fn picture() -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image::RgbImage::from_pixel(40, 40, image::Rgb([0, 0, 255])).write_to(&mut file, image::ImageFormat::Bmp).unwrap();
    file.into_inner()
}

#[test]
fn an_image_view_shows_a_url_and_downloads_it_once_for_all_sizes() {
    if passed_without_proxies() {
        return;
    }
    let (harness, server, image) = (Harness::new(), Server::start(), ImageView::new());
    image.load(ImageSource::from_url(server.url("/a")));
    // The server ends after one request.
    thread::spawn(move || {
        server.expect("/a").promise(picture().len()).send(&picture());
    });
    let window = harness.show(&image, Size::new(20.0, 20.0));
    for scale in [1.0, 2.0] {
        window.resize(Size::new(20.0, 20.0), scale);
        harness.settle();
        assert!(matches!(image.state(), ImageState::Ready(bitmap) if f64::from(bitmap.size().width) == 20.0 * scale));
        assert_eq!(window.screenshot().pixel(10, 10), BLUE);
    }
}
