//! Drawings.

use std::io::Write;

use super::support::*;
use crate::*;

const HALVES: &str = r#"<rect width="2" height="2" fill="red"/><rect x="2" width="2" height="2" fill="blue"/>"#;

fn drawing(content: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2">{content}</svg>"#)
}

fn packed(file: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(file).unwrap();
    encoder.finish().unwrap()
}

fn as_people_save_them() -> Vec<Vec<u8>> {
    let plain = drawing(HALVES);
    let illustrator = format!(
        r#"<?xml version="1.0"?><!-- It's <b> --><!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [
        <!ENTITY ns "http://www.w3.org/2000/svg">]><svg xmlns="&ns;" id="a>b" width="4px" height="2">{HALVES}</svg>"#
    );
    vec![
        plain.clone().into(),
        packed(plain.as_bytes()),
        format!("\u{FEFF}{plain}").into(),
        format!("\n<?xml version=\"1.0\"?>\n{plain}\n").into(),
        format!("<!-- {} -->{plain}", "A licence. ".repeat(2000)).into(),
        format!("\u{FEFF}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [b"<?xml version='1.0' encoding='iso-8859-1'?><!-- caf\xE9 -->", plain.as_bytes()].concat(),
        format!("<svg>{HALVES}</svg>").into(),
        illustrator.into(),
    ]
}

#[test]
fn other_markup_is_no_picture() {
    let page = format!("<!DOCTYPE html><html>{}</html>", drawing(HALVES));
    for file in [page.as_bytes(), b"<?xml version='1.0'?><svgs/>", b"<!-- <svg> ", &packed(b"a log")] {
        assert!(matches!(load(fit(bytes(file), 8)).unwrap_err().kind(), ImageErrorKind::UnknownFormat));
    }
}

#[cfg(not(feature = "svg"))]
#[test]
fn without_the_feature_a_drawing_names_it() {
    for file in as_people_save_them() {
        let error = load(fit(bytes(&file), 8)).unwrap_err();
        assert!(matches!(error.kind(), ImageErrorKind::FeatureOff { feature: "svg", .. }), "{error}");
    }
}

#[cfg(feature = "svg")]
mod drawn {
    use super::super::tags::assert_damage_is_survived;
    use super::*;

    #[track_caller]
    fn assert_sharp_halves(bitmap: &Bitmap, width: usize) {
        assert_eq!(bitmap.size(), PixelSize::new(width as u32, width as u32 / 2));
        assert_eq!(bitmap.row(0), [vec![RED; width / 2], vec![BLUE; width / 2]].concat());
    }

    fn draw(content: &str) -> Result<Bitmap, ImageError> {
        fit(bytes(drawing(content).as_bytes()), 200).decode_blocking()
    }

    fn data_url(file: &[u8]) -> String {
        file.iter().fold("data:image/png,".to_owned(), |url, byte| url + &format!("%{byte:02X}"))
    }

    #[test]
    fn files_are_read_as_people_save_them() {
        for file in as_people_save_them() {
            assert_sharp_halves(&load(fit(bytes(&file), 64)).unwrap(), 64);
            let info = ImageInfo::read_blocking(bytes(&file)).unwrap();
            assert_eq!(
                (info.format(), info.size(), info.is_scalable()),
                (Some(ImageFormat::SVG), PixelSize::new(4, 2), true)
            );
        }
    }

    #[test]
    fn it_is_sharp_at_any_size_through_both_caches() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("halves.svg");
        std::fs::write(&path, drawing(HALVES)).unwrap();
        for hits in [0, 3] {
            let (loader, disk_cache) = (loader(1), DiskCache::new(folder.path()));
            loader.set_disk_cache(disk_cache.clone());
            for side in [4, 64, 1000] {
                assert_sharp_halves(&load_with(&loader, fit(&path, side).for_display()).unwrap(), side as usize);
            }
            assert!(disk_cache.flush(PATIENCE));
            assert_eq!(disk_cache.statistics().hits, hits);
        }
        let middle = load(fill(&path, 100, 100).for_display()).unwrap();
        assert_eq!(middle.row(99), [[RED; 50], [BLUE; 50]].concat());
    }

    #[test]
    fn a_thumbnail_keeps_the_weight_of_thin_lines() {
        let lines = (0..64).map(|x| format!("<rect x='{}' width='0.00625' height='2'/>", f64::from(x) / 16.0));
        let bitmap = fit(bytes(drawing(&lines.collect::<String>()).as_bytes()), 64).decode_blocking().unwrap();
        // Each covers a tenth of a pixel.
        assert_color(&bitmap, 26 << 24, 8);
    }

    #[test]
    fn a_region_may_be_larger_than_the_drawing_asks_to_be() {
        let source = bytes(drawing(HALVES).as_bytes());
        let request = ImageRequest::for_region(source, PixelSize::new(8000, 4000), PixelRect::new(3950, 900, 100, 50));
        assert_sharp_halves(&load(request).unwrap(), 100);
    }

    #[test]
    fn it_shows_what_it_embeds_and_reads_no_other_file() {
        let (folder, png) = (tempfile::tempdir().unwrap(), encode(photo(4, 2, 0), image::ImageFormat::Png));
        let path = folder.path().join("private.png");
        std::fs::write(&path, &png).unwrap();
        let image = |href: &str| format!(r#"<image width="4" height="2" href="{href}"/>"#);
        let (outside, embedding) =
            (image(path.to_str().unwrap()), |content: &str| image(&data_url(drawing(content).as_bytes())));
        assert!(draw(&image(&data_url(&png))).unwrap().is_opaque());
        assert_sharp_halves(&draw(&embedding(HALVES)).unwrap(), 200);
        let filter = format!(
            r#"<filter id="f"><feImage href="{}"/></filter><rect width="4" height="2" filter="url(#f)"/>"#,
            path.display()
        );
        for content in [&outside, &embedding(&outside), &filter] {
            assert_color(&draw(content).unwrap(), 0, 0);
        }
    }

    #[test]
    fn text_shows_even_if_its_font_is_not_installed() {
        // A system with no fonts has nothing to show it in.
        let has_fonts = fontique::Collection::default().family_names().next().is_some();
        for family in ["", "font-family='No Such Font'", "font-family='Arial'", "font-family='monospace'"] {
            let bitmap = draw(&format!("<text y='1.5' font-size='1.5' {family}>Hello</text>")).unwrap();
            let inked = bitmap.pixels().iter().filter(|&&pixel| pixel == 0xFF00_0000).count();
            assert_eq!((500..8000).contains(&inked), has_fonts, "{family}: {inked}");
        }
    }

    #[test]
    fn nesting_is_limited_however_it_comes_about() {
        let nested = |tag: &str, depth: usize, inner: &str| {
            format!("{}{inner}{}", format!("<{tag} opacity='0.9999'>").repeat(depth), format!("</{tag}>").repeat(depth))
        };
        assert!(draw(&nested("g", 250, HALVES)).unwrap().pixel(0, 0) >> 24 > 200);
        let chain = |length: usize, link: fn(usize, usize) -> String| {
            (0..length).map(|nth| link(nth, nth + 1)).collect::<String>()
        };
        let masks = |own, next| {
            format!("<mask id='m{own}'><rect width='4' height='2' fill='white' mask='url(#m{next})'/></mask>")
        };
        assert_color(
            &draw(&(chain(120, masks) + "<rect width='4' height='2' fill='red' mask='url(#m0)'/>")).unwrap(),
            RED,
            0,
        );
        let styled =
            |own, next| format!("<style>#c{own} {{ clip-path: url(#c{next}) }}</style><clipPath id='c{own}'/>");
        let inherited = |own, next| format!("<g fill='url(#p{next})'><pattern id='p{own}'><rect/></pattern></g>");
        for content in [
            chain(5000, inherited),
            nested("g", 20_000, HALVES),
            format!("<text>{}</text>", nested("tspan", 20_000, "a")),
            chain(5000, masks),
            chain(400, styled),
        ] {
            let error = draw(&content).unwrap_err().to_string();
            assert!(error.ends_with("an SVG that is nested more than 256 deep"), "{error}");
        }
    }

    #[test]
    fn what_would_not_fit_in_memory_is_refused() {
        let levels =
            |level: fn(usize, usize) -> String| drawing(&(0..30).map(|nth| level(nth, nth + 1)).collect::<String>());
        let uses = levels(|own, next| format!("<g id='u{own}'><use href='#u{next}'/><use href='#u{next}'/></g>"));
        let markers = levels(|own, next| {
            format!("<marker id='k{own}'><path d='M0 0 1 1 2 0 3 1' marker-mid='url(#k{next})'/></marker>")
        });
        let entities =
            format!("<!DOCTYPE svg [<!ENTITY a '{}'>]>{}", "a".repeat(100_000), drawing(&"&a;".repeat(100_000)));
        let tile = drawing(
            "<pattern id='p' width='1e6' height='1e6'><rect width='1' height='1'/></pattern><rect width='4' height='2' fill='url(#p)'/>",
        );
        let padded = packed(drawing(&" ".repeat(65 << 20)).as_bytes());
        for (file, cause) in [
            (uses.as_bytes(), "too many elements"),
            (markers.as_bytes(), "too many elements"),
            (entities.as_bytes(), "too many elements"),
            (tile.as_bytes(), "too large to decode"),
            (&padded, "more than 64 MiB"),
        ] {
            let error = load(fit(bytes(file), 200)).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn what_would_take_minutes_to_draw_is_refused() {
        let shapes = "<rect width='4' height='2'/>".repeat(300);
        let pattern = |own: usize| {
            let tile = "patternUnits='userSpaceOnUse' width='4' height='2'";
            format!("<pattern id='p{own}' {tile}><g fill='url(#p{}) red'>{shapes}</g></pattern>", own + 1)
        };
        let patterns = (0..4).map(pattern).collect::<String>() + &format!("<g fill='url(#p0)'>{shapes}</g>");
        let kernel = format!("<feConvolveMatrix order='300' kernelMatrix='{}'/>", "1 ".repeat(300 * 300));
        let filters =
            format!("<filter id='f'>{kernel}</filter>") + &"<rect width='4' height='2' filter='url(#f)'/>".repeat(100);
        let dashes = "<path d='M0 1H4' stroke='red' stroke-dasharray='0.000004'/>".repeat(1000);
        assert!(draw(&patterns).unwrap_err().to_string().contains("too many elements"));
        for content in [filters, dashes] {
            let error = draw(&content).unwrap_err();
            assert!(matches!(error.kind(), ImageErrorKind::TooLarge(_)), "{error}");
        }
    }

    #[test]
    fn shapes_outside_a_region_do_not_count_towards_its_time() {
        let far = "<rect x='2' width='2' height='2' opacity='0.5' stroke='blue' stroke-width='0.01'/>".repeat(4000);
        let file = bytes(drawing(&format!("{HALVES}{far}")).as_bytes());
        let region = ImageRequest::for_region(file, PixelSize::new(20_000, 10_000), PixelRect::new(0, 0, 1024, 1024));
        assert_eq!(region.decode_blocking().unwrap().pixel(512, 512), RED);
    }

    #[test]
    fn damage_never_panics() {
        let effects = drawing(
            "<filter id='f'><feGaussianBlur stdDeviation='0.1'/></filter><pattern id='p' width='1' height='1'><circle r='1'/></pattern>
            <path id='a' d='M0 0C1 2 3 2 4 0' stroke='red' stroke-dasharray='0.2' fill='url(#p)' filter='url(#f)'/><use href='#a' y='1'/>",
        );
        as_people_save_them().into_iter().chain([effects.into()]).for_each(|file| assert_damage_is_survived(&file));
        let half = drawing(HALVES);
        assert!(matches!(load(fit(bytes(&half.as_bytes()[..100]), 8)).unwrap_err().kind(), ImageErrorKind::Truncated));
    }
}
