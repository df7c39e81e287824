//! Transforms, clips, dashes, gradients, shadows and crowded lines.

use std::f64::consts::PI;
use std::sync::Arc;

use rondo_ui::testing::Harness;
use rondo_ui::*;

use crate::paths::{area, picture};
use crate::support::{Scripted, assert_equals_full_repaint};

const SQUARE: Size = Size::new(300.0, 300.0);
const INK: Color = Color::BLACK;

#[track_caller]
fn assert_covers(expected: f64, draw: impl Fn(&mut Canvas<'_>) + 'static) {
    let found = area(&picture(SQUARE, 1.0, draw));
    assert!((found / expected - 1.0).abs() < 0.02, "{found} is not {expected}");
}

fn words(canvas: &mut Canvas<'_>) {
    canvas.draw_text(&TextLayout::new("Rondo", TextStyle::default()), Rect::new(0.0, 0.0, 70.0, 20.0));
}

fn everything(canvas: &mut Canvas<'_>) {
    let bitmap = Arc::new(Bitmap::new(PixelSize::new(4, 4), (0..16).map(|i| 0xFF00_0000 | (i * 0xF_0B07)).collect()));
    let stops = [(0.0, Color::ACCENT), (1.0, Color::CLEAR)];
    canvas.draw_shadow(Rect::new(20.0, 30.0, 90.0, 60.0), 8.0, 12.0, INK);
    canvas.fill_rounded_rect(Rect::new(20.0, 30.0, 90.0, 60.0), 8.0, &Gradient::radial((60.0, 60.0), 50.0, stops));
    canvas.stroke_rounded_rect(Rect::new(5.0, 5.0, 80.0, 40.0), 6.0, 2.0, INK);
    canvas.with_clip_path(&Path::ellipse(Rect::new(60.0, 60.0, 90.0, 70.0)), |canvas| {
        canvas.fill_rect(Rect::new(0.0, 0.0, 120.0, 200.0), &Gradient::linear((0.0, 0.0), (150.0, 90.0), stops));
        canvas.draw_image_part(&bitmap, Rect::new(1.0, 1.0, 2.0, 3.0), Rect::new(90.0, 70.0, 50.0, 30.0));
    });
    canvas.with_opacity(0.5, |canvas| canvas.draw_image(&bitmap, Rect::new(0.0, 100.0, 40.0, 40.0)));
    let ring = Path::ellipse(Rect::new(10.0, 10.0, 130.0, 130.0));
    canvas.stroke_path(&ring, Stroke::new(3.0).dashes(&[7.0, 5.0], 1.0), INK);
    words(canvas);
}

#[test]
fn a_move_by_whole_pixels_changes_no_pixel() {
    let moved = picture(SQUARE, 1.0, |canvas| canvas.with_transform(Transform::translation(32.0, 64.0), everything));
    let still = picture(SQUARE, 1.0, everything);
    assert!((0..200).all(|y| still.row(y)[..200] == moved.row(y + 64)[32..232]));
}

#[test]
fn rectangles_and_clips_keep_their_areas_when_turned_or_stretched() {
    let rect = Rect::new(-40.0, -20.0, 80.0, 40.0);
    for turn in [Transform::rotation(0.6), Transform::scale(2.0, -0.5), Transform::scale(3.0, 3.0)] {
        let (by, growth) = (turn.then(Transform::translation(150.0, 150.0)), turn.determinant().abs());
        let covers = |expected: f64, draw: fn(&mut Canvas<'_>, Rect)| {
            assert_covers(expected * growth, move |canvas| canvas.with_transform(by, |canvas| draw(canvas, rect)));
        };
        covers(3200.0, |canvas, rect| canvas.fill_rect(rect, INK));
        covers(1600.0 + 400.0 * PI, |canvas, rect| canvas.fill_rounded_rect(rect, 99.0, INK));
        covers(896.0, |canvas, rect| canvas.stroke_rounded_rect(rect, 0.0, 4.0, INK));
        covers(944.0 + 4.0 * PI, |canvas, rect| canvas.stroke_path(&Path::rect(rect), 4.0, INK));
        covers(800.0 * PI, |canvas, rect| {
            canvas.with_clip_path(&Path::ellipse(rect), |canvas| canvas.fill_rect(rect.inset(-9.0, -9.0), INK));
        });
        covers(3200.0, |canvas, rect| {
            canvas.draw_image(&Arc::new(Bitmap::new(PixelSize::new(1, 1), vec![0xFF00_0000])), rect);
        });
    }
}

#[test]
fn zoomed_text_is_sharp_and_turned_text_has_the_same_ink() {
    let zoom = Transform::scale(4.0, 4.0);
    let zoomed = picture(SQUARE, 1.0, move |canvas| canvas.with_transform(zoom, words));
    let solid = zoomed.pixels().iter().filter(|&&pixel| pixel == Color::LABEL.to_pixel(Appearance::Light)).count();
    assert!(solid as f64 > 0.6 * area(&zoomed), "{solid} of {}", area(&zoomed));
    let turned = zoom.then(Transform::rotation(0.7)).then(Transform::translation(70.0, 10.0));
    assert_covers(area(&zoomed), move |canvas| canvas.with_transform(turned, words));
}

#[test]
fn dashes_arcs_shadows_and_gradients_cover_their_areas() {
    let dashed = Stroke::new(4.0).cap(LineCap::Butt).dashes(&[6.0, 4.0], 0.0);
    assert_covers(720.0, move |canvas| canvas.stroke_path(&Path::polyline([(-1e8, 9.0), (1e8, 9.0)]), &dashed, INK));
    for (data, share) in [("M150 150h100a100 100 0 01-100 100z", 0.25), ("M150,150h1e2A100 100 0 1 0 150 250Z", 0.75)] {
        assert_covers(1e4 * PI * share, move |canvas| canvas.fill_path(&Path::from_svg(data).unwrap(), INK));
    }
    for (radius, blur) in [(0.0, 20.0), (30.0, 20.0), (50.0, 4.0)] {
        let rect = Rect::new(100.0, 100.0, 100.0, 100.0);
        assert_covers(1e4 - (4.0 - PI) * radius * radius, move |canvas| canvas.draw_shadow(rect, radius, blur, INK));
    }
    let stops = [(0.0, INK), (1.0, Color::CLEAR)];
    let (ramp, glow) =
        (Gradient::linear((100.0, 0.0), (200.0, 0.0), stops), Gradient::radial((150.0, 150.0), 100.0, stops));
    assert_covers(45_000.0, move |canvas| canvas.fill_rect(canvas.bounds(), &ramp));
    assert_covers(1e4 * PI / 3.0, move |canvas| canvas.fill_rect(canvas.bounds(), &glow));
}

#[test]
fn part_of_an_image_shows_none_of_the_pixels_around_it() {
    const QUARTERS: [u32; 4] = [0xFFFF_0000, 0xFF00_FF00, 0xFF00_00FF, 0xFF00_0000];
    for (index, expected) in QUARTERS.into_iter().enumerate() {
        let part = Rect::new((index % 2 * 4) as f64, (index / 2 * 4) as f64, 4.0, 4.0);
        let drawn = picture(Size::new(50.0, 30.0), 1.0, move |canvas| {
            let pixels = (0..64).map(|i| QUARTERS[i % 8 / 4 + i / 32 * 2]).collect();
            canvas.draw_image_part(&Arc::new(Bitmap::new(PixelSize::new(8, 8), pixels)), part, canvas.bounds());
        });
        assert!(drawn.pixels().iter().all(|&pixel| pixel == expected), "{part:?}");
    }
}

#[test]
fn bad_svg_data_says_what_is_wrong_and_where() {
    use SvgPathErrorKind::*;
    let cases = [
        ("L1 1", ExpectedMove, 0),
        ("M1 é", ExpectedNumber, 3),
        ("M1 1z2", ExpectedCommand, 5),
        ("M0 0a1 1 0 2", ExpectedFlag, 11),
    ];
    for (data, kind, offset) in cases {
        assert_eq!(Path::from_svg(data).map_err(|error| (error.kind, error.offset)), Err((kind, offset)));
    }
}

#[test]
fn a_thinned_line_covers_what_all_of_its_segments_do() {
    const FINE: usize = 24;
    for count in [20, 100, 3000] {
        let mut random = fastrand::Rng::with_seed(count);
        let sample = |i| Point::new(2.0 + 36.0 * i as f64 / count as f64, 4.0 + 22.0 * random.f64().powi(3));
        let points: Vec<_> = (0..count).map(sample).collect();
        let path = Path::polyline(points.clone());
        let thinned = picture(Size::new(40.0, 30.0), 1.0, move |canvas| canvas.stroke_path(&path, 1.5, INK));
        let is_inked = |at: Point| {
            let near = &points[points.partition_point(|point| point.x < at.x - 0.75).saturating_sub(1)..];
            near.windows(2).take_while(|pair| pair[0].x < at.x + 0.75).any(|pair| {
                let (along, to) = (pair[1] - pair[0], at - pair[0]);
                let share =
                    ((to.x * along.x + to.y * along.y) / (along.x * along.x + along.y * along.y)).clamp(0.0, 1.0);
                (to.x - along.x * share).powi(2) + (to.y - along.y * share).powi(2) < 0.5625
            })
        };
        for (x, y) in (0..40).flat_map(|x| (0..30).map(move |y| (x, y))) {
            let within = |pixel: u32, step: usize| f64::from(pixel) + (step as f64 + 0.5) / FINE as f64;
            let inked = (0..FINE * FINE).filter(|i| is_inked(Point::new(within(x, i % FINE), within(y, i / FINE))));
            let exact = inked.count() as f64 / (FINE * FINE) as f64;
            let found = 1.0 - f64::from(thinned.pixel(x, y) & 0xFF) / 255.0;
            assert!((found - exact).abs() < 0.1, "{found} is not {exact} at {x}, {y} of {count}");
        }
    }
}

#[test]
fn any_numbers_make_a_transform_that_stays_in_its_clip() {
    const NUMBERS: [f64; 10] = [0.0, 0.0, 1.0, 0.7, -2.0, 40.0, 1e-9, 1e9, 1e200, f64::NAN];
    for seed in 0..200 {
        let picture = picture(Size::new(120.0, 100.0), 1.0, move |canvas| {
            fastrand::seed(seed);
            let [a, b, c, d, x, y] = [(); 6].map(|()| NUMBERS[fastrand::usize(..10)]);
            let transform =
                if seed % 2 == 0 { Transform::new(a, b, c, d, x, y) } else { Transform::new(a, 0.0, 0.0, a, x, y) };
            canvas.with_clip(Rect::new(0.0, 0.0, 100.0, 100.0), 0.0, |canvas| {
                canvas.with_transform(transform, everything)
            });
        });
        assert!((0..100).all(|y| picture.pixel(100, y) == 0xFFFF_FFFF), "seed {seed}");
    }
}

#[test]
fn a_vast_canvas_that_is_scrolled_and_partly_repainted_equals_a_full_repaint() {
    for (seed, length) in [(1, 9000.0), (2, 1e6), (3, MAX_LENGTH)] {
        let middle = length / 2.0;
        let draw = move |canvas: &mut Canvas<'_>| {
            let mut random = fastrand::Rng::with_seed(seed);
            canvas.stroke_path(&Path::polyline([(0.0, 0.0), (length, length)]), 3.0, INK);
            for _ in 0..60 {
                let place = Transform::translation(middle + 1500.0 * random.f64(), middle + 1500.0 * random.f64());
                let turn = Transform::rotation(if random.bool() { 6.0 * random.f64() } else { 0.0 });
                canvas.with_transform(Transform::scale(1.7, 1.7).then(turn).then(place), everything);
            }
        };
        let (content, spot) = (Scripted::default().draw(draw).view(), Scripted::default().view());
        content.add_subview(&spot);
        let (harness, scroll) = (Harness::new(), ScrollView::new(&content, ScrollAxes::Both));
        scroll.set_content_size(Size::new(length, length));
        let (window, mut random, mut at) =
            (harness.show(scroll.clone(), SQUARE), fastrand::Rng::with_seed(seed), Point::new(middle, middle));
        scroll.scroll_to(at, Animation::Immediate);
        harness.settle();
        assert!(window.screenshot().pixel(250, 250) & 0xFF < 0xC0, "no diagonal across {length}");
        for step in 0..40 {
            at = at + Point::new(random.i32(-40..110).into(), random.i32(-40..110).into());
            scroll.scroll_to(at, Animation::Immediate);
            spot.set_frame(Rect::new(at.x + 200.0 * random.f64(), at.y + 200.0 * random.f64(), 57.0, 43.0));
            spot.set_background(Color::ACCENT.with_alpha(random.f64()));
            harness.settle();
            assert_equals_full_repaint(&window, format!("seed {seed}, step {step}"));
        }
    }
}

#[test]
fn a_snapshot_view_looks_like_its_original_over_any_ground() {
    let harness = Harness::new();
    let (ground, original) = (View::new(), Scripted::default().draw(everything).view());
    original.place(Label::new("Inside"), |_| Rect::new(100.0, 150.0, 80.0, 20.0));
    original.set_frame(Rect::new(10.0, -20.0, 250.0, 250.0));
    ground.add_subview(&original);
    let window = harness.show(&ground, SQUARE);
    harness.settle();
    let likeness = original.snapshot_view();
    ground.set_background(Color::hex(0x3060A0));
    harness.settle();
    let expected = window.screenshot();
    original.remove_from_superview();
    ground.add_subview(&likeness);
    harness.settle();
    let channels = |bitmap: &Bitmap| bitmap.pixels().iter().flat_map(|pixel| pixel.to_be_bytes()).collect::<Vec<_>>();
    let errors = channels(&expected).into_iter().zip(channels(&window.screenshot())).map(|(a, b)| a.abs_diff(b));
    assert!(errors.max() <= Some(3));
    assert_eq!(ground.hit_test(Point::new(50.0, 50.0)), Some(ground));
}
