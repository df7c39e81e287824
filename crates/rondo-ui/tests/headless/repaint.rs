//! Whatever happens, and whatever shortcut a frame takes, it equals a full repaint.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use fastrand::Rng;
use rondo_loop::Mode;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Animation, Animator, Appearance, Bitmap, CollectionView, Color, GridView, Key, Label, ListView, Path, PixelSize,
    Point, Rect, RowAlignment, ScrollAxes, ScrollDelta, ScrollPhase, ScrollView, SelectionMode, Size, Spring,
    Transform, View,
};

use crate::lists::frame_of;
use crate::support::*;

const SEEDS: u64 = 48;
const STEPS: usize = 70;

struct World {
    random: Rng,
    window: TestWindow,
    page: View,
    /// Views that may be changed at will, inside the scrolling content or around it.
    patches: Vec<View>,
    scroll_view: ScrollView,
    collection: CollectionView<Label>,
    has_headers: bool,
    rows: Rc<RefCell<Vec<u32>>>,
}

fn color(random: &mut Rng) -> Color {
    Color::hex(random.u32(..1 << 24)).with_alpha(*random.choice(&[0.0, 0.4, 1.0, 1.0]).unwrap())
}

fn rect(random: &mut Rng, within: f64) -> Rect {
    let [x, y, width, height] = [(); 4].map(|()| random.f64() * within);
    Rect::new(x - within / 5.0, y - within / 5.0, width * 0.7, height * 0.7)
}

fn transform(random: &mut Rng) -> Transform {
    let by = Transform::translation(random.f64() * 40.0 - 20.0, random.f64() * 40.0 - 20.0);
    let (factor, angle) = (0.4 + random.f64() * 1.6, random.f64() * 7.0);
    match random.u8(..12) {
        0 | 1 => Transform::IDENTITY,
        2 => by,
        3 | 4 => Transform::scale(2.0, 2.0),
        5 => Transform::scale(factor, factor).then(by),
        6 => Transform::scale(*random.choice(&[-1.0, 0.0, f64::NAN, 30.0, 1e9]).unwrap(), factor),
        7 => Transform::rotation(std::f64::consts::FRAC_PI_2),
        8 => Transform::rotation(angle).then(Transform::scale(12.0, 12.0)),
        9 => Transform::new(1.0, 0.2, -0.4, factor, 3.0, 0.0),
        _ => Transform::rotation(angle).then(by),
    }
}

fn patch(random: &mut Rng) -> View {
    let (colors, shape) = ([color(random), color(random)], rect(random, 90.0));
    let image = Arc::new(Bitmap::new(PixelSize::new(5, 3), (0..15).map(|_| pixel(color(random))).collect()));
    let drawing = Scripted::default().draw(move |canvas| {
        canvas.stroke_rounded_rect(canvas.bounds(), 9.0, 1.5, colors[0]);
        canvas.with_opacity(0.7, |canvas| canvas.with_clip(shape, 6.0, |canvas| canvas.draw_image(&image, shape)));
        canvas.fill_rounded_rect(shape.inset(9.0, 9.0), 4.0, colors[1]);
        canvas.stroke_path(&Path::ellipse(shape).line_to((70.0, 5.0)), 1.5, colors[1]);
    });
    let view = [View::new(), drawing.view(), (*Label::new("Some text")).clone()][random.usize(..3)].clone();
    view.set_background(color(random));
    view.set_frame(rect(random, 260.0));
    view.set_interactive(false);
    view
}

/// Buffers of any age, or a display that makes the moves itself.
fn set_display(window: &TestWindow, kind: usize) {
    kind.checked_sub(1).map_or_else(|| window.let_display_scroll(), |age| window.set_buffer_age(age));
}

impl World {
    fn new(harness: &Harness, seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let rows = Rc::new(RefCell::new((0..150).collect::<Vec<u32>>()));
        let wrapping = || {
            let label = Label::default();
            label.set_line_limit(None);
            label
        };
        let (list, grid) = (ListView::new(wrapping), GridView::new(wrapping));
        grid.set_cell_size(60.0, 3.0, |width| width * 0.6);
        if seed.is_multiple_of(3) {
            list.set_row_height(25.3);
        }
        let collection = if seed % 3 == 2 { (*grid).clone() } else { (*list).clone() };
        let (texts, keys) = (rows.clone(), rows.clone());
        collection.set_rows(150, move |label, row| {
            let value = texts.borrow()[row];
            label.set_text(format!("{value}{}", " and more".repeat(value as usize % 5)));
        });
        collection.set_row_keys(move |row| keys.borrow()[row]);
        collection.set_selection_mode(SelectionMode::Multiple);
        collection.set_sticks_to_bottom(seed.is_multiple_of(5));
        let has_headers = random.bool();
        if has_headers {
            collection
                .set_section_headers(18.0, Label::default, |label, section| label.set_text(format!("Part {section}")));
            collection.set_section_sizes(&[7, 0, 30, 2, 40, 71]);
        }

        let (page, content) = (View::new(), View::new());
        let scroll_view = ScrollView::new(&content, ScrollAxes::Both);
        scroll_view.set_content_size(Size::new(450.5, 600.5));
        let patches: Vec<_> = (0..12).map(|_| patch(&mut random)).collect();
        patches[..2].iter().for_each(|patch| page.add_subview(patch));
        page.place(&collection, |bounds| bounds.split_left(bounds.width * 0.55).0.inset(3.3, 7.7));
        page.place(&scroll_view, |bounds| bounds.split_left(bounds.width * 0.5).1);
        patches[2..4].iter().for_each(|patch| page.add_subview(patch));
        patches[4..].iter().for_each(|patch| content.add_subview(patch));
        let window = harness.show(&page, Size::new(320.0, 220.0));
        set_display(&window, (seed / 4 % 4) as usize);
        window.resize(Size::new(320.0, 220.0), [1.0, 1.25, 1.5, 2.0][seed as usize % 4]);
        Self { random, window, page, patches, scroll_view, collection, has_headers, rows }
    }

    fn act(&mut self) {
        match self.random.u8(..10) {
            0..=4 => self.scroll(),
            5..=6 => self.edit_rows(),
            7..=8 => self.change_view(),
            _ => self.change_window(),
        }
    }

    fn scroll(&mut self) {
        let Self { random, window, .. } = self;
        let place = Point::new(random.f64() * window.size().width, random.f64() * window.size().height);
        let delta = Point::new(random.f64() * 60.0 - 30.0, random.f64() * 160.0 - 60.0);
        let animation = if random.bool() { Animation::Animated } else { Animation::Immediate };
        match random.u8(..10) {
            0 => window.move_pointer(place),
            1 => window.press(place),
            2 => window.release(),
            3 | 4 => window.wheel(delta.y / 30.0),
            5 => window.scroll(ScrollDelta::Pixels(delta), ScrollPhase::Moved),
            6 => window.scroll(ScrollDelta::Pixels(delta), ScrollPhase::Lifted),
            7 => window
                .key(*random.choice(&[Key::Up, Key::Down, Key::PageUp, Key::PageDown, Key::Home, Key::End]).unwrap()),
            8 => self.scroll_view.scroll_to(place, animation),
            _ => {
                let row = random.usize(..200);
                let result = self.collection.scroll_to_row(row, RowAlignment::Center, animation);
                assert_eq!(result.is_ok(), row < self.rows.borrow().len());
            }
        }
    }

    fn edit_rows(&mut self) {
        let (random, collection, mut rows) = (&mut self.random, &self.collection, self.rows.borrow_mut());
        let near = collection.visible_rows().start + random.usize(..12);
        let start = if random.bool() { near.saturating_sub(3).min(rows.len()) } else { random.usize(..=rows.len()) };
        let range = start..(start + *random.choice(&[1, 2, 9, 200]).unwrap()).min(rows.len());
        match random.u8(..6) {
            0 | 1 => {
                rows.splice(start..start, (0..20).map(|_| random.u32(..100_000)));
                collection.insert_rows(start..start + 20).unwrap();
            }
            2 => {
                rows.drain(range.clone());
                collection.remove_rows(range).unwrap();
            }
            3 => {
                let moved: Vec<_> = rows.drain(range.clone()).collect();
                let to = random.usize(..=rows.len());
                rows.splice(to..to, moved);
                collection.move_rows(range, to).unwrap();
            }
            4 => {
                rows[range.clone()].iter_mut().for_each(|value| *value += 1);
                collection.reload_rows(range).unwrap();
            }
            _ => {
                random.shuffle(&mut rows);
                rows.retain(|value| value % 11 != 0);
                collection.reload_all(rows.len());
            }
        }
    }

    fn change_view(&mut self) {
        let random = &mut self.random;
        let patch = random.choice(&self.patches).unwrap();
        let any = [patch, patch, &self.page, &self.collection, &self.scroll_view][random.usize(..5)];
        match random.u8(..8) {
            0 => patch.set_frame(rect(random, 300.0)),
            1 => patch.set_frame(Rect { y: patch.frame().y + 7.3, ..patch.frame() }),
            2 => patch.set_hidden(!patch.is_hidden()),
            3 => any.set_opacity(*random.choice(&[0.5, 1.0]).unwrap()),
            4 => any.set_background(color(random)),
            5 => any.set_corner_radius(random.f64() * 20.0),
            6 => patch.remove_from_superview(),
            _ => {
                let parents = [&self.page, self.scroll_view.content(), random.choice(&self.patches).unwrap()];
                parents[random.usize(..3)].insert_subview(patch, random.usize(..8)).ok();
            }
        }
    }

    fn transform_view(&mut self, overlay: &View) {
        let random = &mut self.random;
        let (patch, content) = (random.choice(&self.patches).unwrap(), self.scroll_view.content());
        let cell = self.collection.with_cell(self.collection.visible_rows().start + 1, |label| (**label).clone());
        let cell = cell.as_ref().unwrap_or(patch);
        let any = [patch, patch, cell, content, overlay, &self.page, &self.collection, &self.scroll_view];
        let (any, spring) = (any[random.usize(..8)], Spring::new(ms(120), 0.6));
        let animator = if random.bool() { Animator::new(ms(150)) } else { Animator::spring(spring) };
        match random.u8(..6) {
            0..3 => any.set_transform(transform(random)),
            3 => animator.transform(transform(random)).start(any),
            4 => animator.opacity(0.3 + random.f64()).background(color(random)).start(any),
            _ => animator.frame(rect(random, 300.0)).transform(transform(random)).start(patch),
        }
    }

    fn change_window(&mut self) {
        let Self { random, window, .. } = self;
        let size = Size::new(220.0 + random.f64() * 150.0, 150.0 + random.f64() * 120.0);
        match random.u8(..6) {
            0 => window.resize(size, window.scale_factor()),
            1 => window.resize(size, *random.choice(&[1.0, 1.25, 1.5, 2.0]).unwrap()),
            2 => window.set_appearance(random.choice([Appearance::Light, Appearance::Dark])),
            3 => set_display(window, random.usize(..5)),
            _ => window.lose_focus(),
        }
    }

    /// Each visible row has a cell, and it shows that row.
    fn check_cells(&self, context: &str) {
        for row in self.collection.visible_rows() {
            let text =
                self.collection.with_cell(row, Label::text).unwrap_or_else(|| panic!("{context}: no cell for {row}"));
            assert_eq!(text.as_str().split(' ').next(), Some(&*self.rows.borrow()[row].to_string()), "{context}");
        }
    }

    /// Between the first row and the last, only headers and spacing leave any of the viewport bare.
    fn check_cover(&self, context: &str) {
        let (rows, viewport) = (self.collection.visible_rows(), self.collection.frame_in_window());
        let slack = if self.has_headers { 6.0 * 18.0 + 4.0 } else { 4.0 };
        let mut covered = viewport.y;
        for row in rows.clone() {
            let frame = frame_of(&self.collection, row);
            assert!(row == 0 || frame.y <= covered + slack, "{context}: a gap above row {row}");
            covered = frame.bottom();
        }
        assert!(rows.end == self.rows.borrow().len() || covered + slack >= viewport.bottom(), "{context}: a gap below");
        assert_eq!(rows.is_empty(), self.rows.borrow().is_empty(), "{context}");
    }

    /// Once the user lets go, frames stop, the loop leaves Tracking and nothing stays stretched.
    fn check_rest(&self, harness: &Harness, context: &str) {
        self.window.release();
        harness.settle();
        assert_eq!(mode(harness), Mode::DEFAULT, "{context}");
        for view in [&*self.collection, &*self.scroll_view] {
            let offset = view.scroll_offset();
            view.scroll_to(offset, Animation::Immediate);
            harness.settle();
            assert!(
                (view.scroll_offset() - offset).length() < 0.01,
                "{context}: stretched at {offset:?}, not {:?}",
                view.scroll_offset()
            );
        }
    }
}

#[test]
fn every_frame_equals_a_full_repaint() {
    let first = std::env::var("RONDO_SEED").map_or(0, |seed| seed.parse().unwrap());
    for seed in first..first + SEEDS {
        let harness = Harness::new();
        let mut world = World::new(&harness, seed);
        for step in 0..STEPS {
            (0..world.random.u8(..3)).for_each(|_| world.act());
            harness.next_frame();
            let context = format!("seed {seed}, step {step}");
            assert_equals_full_repaint(&world.window, &context);
            world.check_cells(&context);
            world.check_cover(&context);
        }
        world.check_rest(&harness, &format!("seed {seed}"));
    }
}

#[test]
fn every_frame_with_transforms_and_animators_equals_a_full_repaint() {
    let first = std::env::var("RONDO_SEED").map_or(0, |seed| seed.parse().unwrap());
    for seed in first..first + SEEDS / 2 {
        let harness = Harness::new();
        let (mut world, overlay) = (World::new(&harness, seed), View::new());
        overlay.add_subview(patch(&mut world.random));
        overlay.set_interactive(false);
        world.window.add_overlay(&overlay);
        for step in 0..STEPS {
            if step < 2 || world.random.u8(..5) == 0 {
                world.transform_view(&overlay);
            }
            (0..world.random.u8(..3)).for_each(|_| world.act());
            harness.next_frame();
            let context = format!("seed {seed}, step {step}");
            assert_equals_full_repaint(&world.window, &context);
            world.check_cells(&context);
        }
        world.check_rest(&harness, &format!("seed {seed}"));
    }
}

#[test]
fn a_window_that_is_painted_in_bands_shows_no_seam() {
    let (harness, page, mut random) = (Harness::new(), View::new(), Rng::with_seed(1));
    for index in 0..60 {
        let patch = patch(&mut random);
        patch.set_frame(Rect::new(f64::from(index % 6) * 150.0, f64::from(index) * 12.0, 170.0, 110.0));
        patch.set_opacity([1.0, 0.6][index as usize % 2]);
        page.add_subview(&patch);
    }
    let window = harness.show(&page, SIZE);
    window.resize(Size::new(1000.0, 800.0), 1.5);
    harness.next_frame();
    assert_equals_full_repaint(&window, "1.8 megapixels");
}

/// Scroll views side by side, in each other and over each other, under an overlay. The later seeds transform them.
#[test]
fn frames_in_which_several_views_scroll_equal_a_full_repaint() {
    for seed in 0..60 {
        let (harness, mut random, page) = (Harness::new(), Rng::with_seed(seed), View::new());
        let mut scrollers: Vec<ScrollView> = Vec::new();
        for index in 0..6 {
            let scroller = ScrollView::new(View::new(), ScrollAxes::Both);
            scroller.set_content_size(Size::new(300.0, 300.0));
            (0..5).for_each(|_| scroller.content().add_subview(patch(&mut random)));
            let place = Rect::new(f64::from(index % 3) * 110.0, f64::from(index / 3) * 110.0, 105.0, 105.0);
            scroller.set_frame(if random.u8(..4) == 0 { rect(&mut random, 260.0) } else { place });
            let outer = random.choice(&scrollers).filter(|_| random.u8(..4) == 0);
            outer.map_or(&page, ScrollView::content).add_subview(&scroller);
            if seed >= 40 {
                let inside = scroller.content().subviews();
                [&*scroller, scroller.content(), &inside[0]][random.usize(..3)].set_transform(transform(&mut random));
            }
            scrollers.push(scroller);
        }
        let (window, overlay) = (harness.show(&page, Size::new(330.0, 220.0)), View::new());
        overlay.add_subview(patch(&mut random));
        window.add_overlay(&overlay);
        set_display(&window, seed as usize % 5);
        window.resize(Size::new(330.0, 220.0), [1.0, 1.5][seed as usize / 5 % 2]);
        for step in 0..30 {
            for scroller in &scrollers {
                let by =
                    Point::new(f64::from(random.i8(-9..9)) * f64::from(random.u8(..2)), f64::from(random.i8(-20..30)));
                match random.u8(..12) {
                    0 => scroller.set_frame(rect(&mut random, 260.0)),
                    1..8 => scroller.scroll_to(scroller.scroll_offset() + by, Animation::Immediate),
                    _ => {}
                }
            }
            harness.next_frame();
            assert_equals_full_repaint(&window, format!("seed {seed}, step {step}"));
        }
    }
}

#[test]
fn lists_that_scroll_in_the_same_frame_each_cost_their_strip() {
    let (harness, page) = (Harness::new(), View::new());
    let lists = [0.0, 200.0].map(|x| {
        let list = ListView::new(View::new);
        list.set_row_height(ROW_HEIGHT);
        list.set_rows(1000, |cell, row| cell.set_background(Color::hex(row as u32 * 5000)));
        page.place(&list, move |bounds| Rect { x, width: 200.0, ..bounds });
        list
    });
    let window = harness.show(&page, SIZE);
    window.let_display_scroll();
    harness.settle();
    let before = window.pixels_sent();
    lists[0].scroll_to(Point::new(0.0, 10.0), Animation::Immediate);
    lists[1].scroll_to(Point::new(0.0, 25.0), Animation::Immediate);
    harness.next_frame();
    assert_equals_full_repaint(&window, "two moves");
    // The thumbs are painted too, and rectangles that lie close together are joined.
    let strips = 200 * (10 + 25);
    let sent = window.pixels_sent() - before;
    assert!((strips..strips * 3 / 2).contains(&sent), "{sent} pixels");
}
