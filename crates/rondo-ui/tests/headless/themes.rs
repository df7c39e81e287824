//! Themes: what they resolve to, and what changing one restyles.

use std::cell::RefCell;
use std::rc::Rc;

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Animator, Appearance, Behavior, Bitmap, Button, ButtonStyle, Canvas, Checkbox, Color, Completion, FontFamily,
    Gradient, ImageView, Key, Label, ListView, ProgressBar, Rect, RowAlignment, Size, Sizing, Slider, Spring, Stack,
    Text, TextField, TextLayout, TextStyle, Theme, Tween, View,
};

use crate::support::{Log, SIZE, Scripted, assert_equals_full_repaint, ms, pixel};

const GREEN: Color = Color::hex(0x0B7A55);
const YELLOW: Color = Color::hex(0xFFD60A);

fn at(window: &TestWindow, x: usize, y: usize) -> u32 {
    let shot = window.screenshot();
    shot.pixels()[y * shot.size().width as usize + x]
}

fn count(window: &TestWindow, color: Color) -> usize {
    window.screenshot().pixels().iter().filter(|&&each| each == pixel(color)).count()
}

fn loud() -> Theme {
    Theme::new()
        .with_accent(GREEN)
        .with_color(Color::BACKGROUND, Color::hex(0xFDF6E3))
        .with_color(Color::LABEL, Color::hex(0x402000))
        .with_color(Color::PLACEHOLDER, YELLOW)
        .with_font_family(FontFamily::Monospace)
        .with_text_size(19.0)
        .with_corner_radius(2.0)
        .with_spacing(11.0)
}

#[test]
fn metrics_have_defaults_and_follow_each_other() {
    let metrics = |theme: Theme| {
        [theme.text_size(), theme.corner_radius(), theme.panel_radius(), theme.spacing(), theme.control_height()]
    };
    assert_eq!(metrics(Theme::new()), [14.0, 6.0, 12.0, 8.0, 32.0]);
    assert_eq!(metrics(Theme::new().with_text_size(21.0).with_corner_radius(2.0)), [21.0, 2.0, 4.0, 8.0, 42.0]);
    assert_eq!(metrics(Theme::new().with_spacing(4.0).with_panel_radius(1.0)), [14.0, 6.0, 1.0, 4.0, 26.0]);
    let all = |n| Theme::new().with_text_size(n).with_corner_radius(n).with_spacing(n).with_control_height(n);
    assert_eq!(metrics(all(f64::NAN)), [1.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(all(f64::NAN), all(-3.0));
    assert_eq!(metrics(all(f64::INFINITY)), [1024.0, 4096.0, 24.0, 4096.0, 4096.0]);
}

#[test]
fn named_colours_follow_the_theme_through_alpha_and_appearance() {
    let theme = Theme::new().with_accent(Color::dynamic(GREEN, YELLOW));
    assert_eq!(theme.color(Color::FOCUS_RING), Color::dynamic(GREEN, YELLOW));
    assert_eq!(theme.color(Color::ACCENT.with_alpha(0.5)), Color::dynamic(GREEN, YELLOW).with_alpha(0.5));
    assert_eq!(theme.color(Color::dynamic(Color::BLACK, Color::ACCENT)), Color::dynamic(Color::BLACK, YELLOW));
    assert_eq!(theme.color(Color::ON_ACCENT), Color::dynamic(Color::WHITE, Color::BLACK));
    assert_eq!(pixel(theme.color(Color::SELECTION)), 0xFFD8_EAE4);
    assert_eq!(theme.color(Color::ON_DESTRUCTIVE), Theme::new().color(Color::ON_DESTRUCTIVE));
    assert_eq!(theme.with_color(Color::SELECTION, YELLOW).color(Color::SELECTION), YELLOW);
    assert_eq!(pixel(Theme::new().with_spacing(1.0).color(Color::SELECTION)), 0xFFDC_E8FD);
    assert_eq!(Color::ACCENT.to_pixel(Appearance::Dark), 0xFF4C_8DFF);
}

#[test]
fn names_that_go_round_in_a_circle_end_at_a_default() {
    let theme = Theme::new().with_accent(Color::ACCENT.with_alpha(0.5));
    assert_eq!(theme.color(Color::ACCENT), Theme::new().color(Color::ACCENT).with_alpha(0.5));
    let theme = Theme::new().with_accent(Color::FOCUS_RING).with_color(Color::LABEL, Color::SELECTION);
    assert_eq!(theme.color(Color::ACCENT), Theme::new().color(Color::ACCENT));
}

#[test]
#[should_panic(expected = "only set a named colour")]
fn only_named_colours_can_be_set() {
    _ = Theme::new().with_color(Color::WHITE, GREEN);
}

#[test]
fn a_view_inherits_from_the_app_the_window_and_its_ancestors() {
    let harness = Harness::new();
    let (page, left, right, patch) = (View::new(), View::new(), View::new(), View::new());
    page.place(&left, |bounds| bounds.split_left(200.0).0);
    page.place(&right, |bounds| bounds.split_left(200.0).1);
    left.place(&patch, |bounds| bounds);
    patch.set_background(Color::ACCENT);
    let window = harness.show(&page, SIZE);
    harness.app().set_theme(Theme::new().with_accent(GREEN).with_spacing(3.0).with_text_size(10.0));
    window.set_theme(Theme::new().with_text_size(20.0));
    right.set_theme(Theme::new().with_accent(YELLOW));
    harness.settle();
    assert_eq!(at(&window, 10, 10), pixel(GREEN));

    right.place(&patch, |bounds| bounds);
    harness.settle();
    assert_eq!([at(&window, 10, 10), at(&window, 210, 10)], [pixel(Color::BACKGROUND), pixel(YELLOW)]);
    assert_eq!((patch.theme().spacing(), patch.theme().text_size()), (3.0, 20.0));
    right.set_theme(Theme::new());
    harness.settle();
    assert_eq!(at(&window, 210, 10), pixel(GREEN));
}

fn page() -> Stack {
    let (field, checkbox, bar) = (TextField::new(), Checkbox::new("Check"), ProgressBar::new());
    field.set_text("Field");
    checkbox.set_checked(true);
    bar.set_progress(0.5);
    let list = ListView::new(|| Label::default().wrapping());
    list.set_rows(500, |label, row| label.set_text("Some words. ".repeat(1 + row % 5)));
    let fade = Scripted::default().draw(|canvas| {
        let fade = Gradient::linear((0.0, 0.0), (400.0, 0.0), [(0.0, Color::ACCENT), (1.0, Color::LABEL)]);
        canvas.fill_rect(canvas.bounds(), &fade);
    });
    Stack::column()
        .padding(5.0)
        .with(Stack::row().with(Button::styled("Go", ButtonStyle::Primary)).with(checkbox).with(field))
        .with(Slider::new(0.0..=1.0))
        .with(bar)
        .with_sized(ImageView::new(), Sizing::Fixed(10.0))
        .with_sized(fade.view(), Sizing::Fixed(10.0))
        .with_sized(list, Sizing::Grow(1.0))
        .with_sized(Label::new("A line\n".repeat(200)).wrapping(), Sizing::Fixed(2000.0))
}

#[test]
fn one_frame_after_a_change_equals_a_window_that_began_with_the_theme() {
    let harness = Harness::new();
    let size = Size::new(400.0, 2400.0);
    let (changed, fresh) = (harness.show(page(), size), harness.show(View::new(), size));
    fresh.set_theme(loud());
    fresh.set_content(page());
    harness.settle();
    let (standard, frames) = (changed.screenshot(), changed.frames());
    // The scrollbar's thumb depends on how many rows have been measured.
    let without_scrollbar =
        |shot: Bitmap| shot.pixels().chunks(400).flat_map(|row| row[..380].to_vec()).collect::<Vec<_>>();

    changed.set_theme(loud());
    harness.next_frame();
    assert_eq!(changed.frames(), frames + 1);
    assert!(without_scrollbar(changed.screenshot()) == without_scrollbar(fresh.screenshot()));
    assert_equals_full_repaint(&changed, "themed");
    assert_eq!(count(&changed, Color::ACCENT), 0);

    changed.set_theme(Theme::new());
    harness.next_frame();
    assert!(without_scrollbar(changed.screenshot()) == without_scrollbar(standard));
}

#[test]
fn the_theme_of_a_subtree_repaints_rightly_and_the_same_theme_again_costs_no_frame() {
    let harness = Harness::new();
    let page = page();
    let window = harness.show(&page, SIZE);
    harness.settle();
    for view in [page.as_ref().clone(), page.superview().unwrap()] {
        view.set_theme(loud());
        harness.settle();
        assert_equals_full_repaint(&window, format!("{view:?}"));
    }
    let frames = window.frames();
    page.set_theme(loud());
    harness.settle();
    assert_eq!(window.frames(), frames);
}

#[test]
fn a_translucent_background_leaves_the_window_opaque() {
    let harness = Harness::new();
    let window = harness.show(View::new(), SIZE);
    window.set_theme(Theme::new().with_color(Color::BACKGROUND, GREEN.with_alpha(0.2)));
    harness.settle();
    assert_eq!(at(&window, 5, 5), pixel(GREEN));
}

#[test]
fn text_takes_from_the_theme_only_what_it_does_not_set() {
    let _harness = Harness::new();
    let size = |text: Text, style: TextStyle, theme: Theme| {
        let label = Label::styled(text, style);
        label.set_theme(theme);
        label.size_that_fits(None)
    };
    let (plain, large) = (TextStyle::new(), Theme::new().with_text_size(20.0));
    let explicit = |style| size("Words".into(), style, Theme::new());
    assert_eq!(size("Words".into(), plain, loud()), explicit(plain.family(FontFamily::Monospace).size(19.0)));
    assert_eq!(size("Words".into(), plain.size(11.0), large.clone()), explicit(plain.size(11.0)));
    assert_eq!(size("Words".into(), plain.relative_size(1.5), large.clone()), explicit(plain.size(30.0)));
    let span = Text::default().span("Words", plain.relative_size(0.5));
    assert_eq!(size(span, plain.relative_size(2.0), large).width, explicit(plain.size(20.0)).width);
}

struct Caption {
    text: TextLayout,
    measure: fn(&View, &TextLayout) -> Size,
}

impl Behavior for Caption {
    fn size_that_fits(&self, view: &View, _: Option<f64>) -> Size {
        (self.measure)(view, &self.text)
    }

    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        canvas.draw_text(&self.text, canvas.bounds());
    }
}

#[test]
fn a_custom_view_draws_text_as_it_measured_it() {
    let harness = Harness::new();
    let shot = |view: &View, theme: Theme| {
        let window = harness.show(Stack::row().with(view), SIZE);
        window.set_theme(theme);
        harness.settle();
        window.screenshot()
    };
    let caption =
        |measure| View::with_behavior(Rc::new(Caption { text: TextLayout::new("Words", TextStyle::new()), measure }));
    let large = || Theme::new().with_text_size(30.0);
    let themed = caption(|view, text| view.measure_text(text, None));
    assert!(shot(&themed, large()) == shot(&Label::new("Words"), large()));
    let unaware = caption(|view, text| text.size(None, view.scale_factor()));
    assert!(shot(&unaware, large()) == shot(&Label::new("Words"), Theme::new()));
}

#[test]
fn a_field_keeps_its_selection_and_history_through_a_change() {
    let harness = Harness::new();
    let field = TextField::new();
    let window = harness.show(Stack::column().with(&field), SIZE);
    field.focus();
    window.type_text("Words");
    harness.settle();
    let caret = window.text_input_area().unwrap().x;
    window.set_theme(Theme::new().with_text_size(28.0));
    harness.settle();
    assert_eq!(field.frame().height, 52.0);
    assert!((window.text_input_area().unwrap().x - 10.0 - 2.0 * (caret - 10.0)).abs() < 0.5);
    window.key_with(Key::Character('z'), rondo_ui::Modifiers::COMMAND);
    harness.settle();
    assert_eq!(field.text(), "");
}

#[test]
fn the_border_of_a_field_is_not_lit_in_an_inactive_window() {
    let harness = Harness::new();
    let field = TextField::new();
    let window = harness.show(Stack::column().with(&field), SIZE);
    field.focus();
    for (change, border) in
        [(TestWindow::lose_focus as fn(&_), Color::CONTROL_BORDER), (TestWindow::gain_focus, Color::FOCUS_RING)]
    {
        change(&window);
        harness.settle();
        assert_eq!(at(&window, 200, 0), pixel(border));
    }
}

#[test]
fn a_list_keeps_its_place_and_forgets_the_heights_that_it_measured() {
    let harness = Harness::new();
    let cells = Rc::new(RefCell::new(Vec::new()));
    let made = cells.clone();
    let list = ListView::new(move || made.borrow_mut().push_mut(Label::default()).clone());
    list.set_rows(100, |label, row| label.set_text(format!("Row {row}")));
    let window = harness.show(&list, SIZE);
    harness.settle();
    list.scroll_to_row(50, RowAlignment::Top, rondo_ui::Animation::Immediate).unwrap();
    harness.settle();
    let (offset, old_row) = (list.scroll_offset().y, window.find("Row 50").frame().height);
    assert_eq!(offset, 50.0 * old_row);

    window.set_theme(Theme::new().with_text_size(28.0));
    harness.next_frame();
    let row = window.find("Row 50").frame_in_window();
    assert_eq!((row.y, row.height), (0.0, 33.0));
    assert_eq!(list.scroll_offset().y, 50.0 * 33.0);
    assert!(
        cells.borrow().iter().filter(|cell| cell.superview().is_some()).all(|cell| cell.theme().text_size() == 28.0)
    );
    assert_equals_full_repaint(&window, "larger rows");
}

#[test]
fn a_background_animates_between_the_colours_of_its_theme() {
    let harness = Harness::new();
    let view = View::new();
    view.set_background(Color::ACCENT);
    let window = harness.show(&view, SIZE);
    window.set_theme(Theme::new().with_accent(Color::hex(0xFF0000)).with_color(Color::LABEL, Color::hex(0x00FF00)));
    Animator::new(ms(200)).background(Color::LABEL).start(&view);
    harness.advance(ms(100));
    let [_, red, green, blue] = at(&window, 5, 5).to_be_bytes();
    assert!(red > 60 && green > 60 && blue == 0, "{red} {green} {blue}");
    harness.settle();
    assert_eq!(view.background(), Color::LABEL);
}

#[test]
fn reduced_motion_ends_animations_in_the_next_frame() {
    let harness = Harness::new();
    let (page, card, log) = (View::new(), View::new(), Log::new());
    page.add_subview(&card);
    let window = harness.show(&page, SIZE);
    let target = Rect::new(100.0, 100.0, 50.0, 50.0);
    Animator::spring(Spring::default()).frame(target).on_completion(log.writer()).start(&card);
    harness.advance(ms(50));
    assert!(card.is_animating());

    window.set_theme(Theme::new().with_reduced_motion(true));
    let values = Log::new();
    let write = values.writer();
    let _link = Tween::new(0.0, 9.0, ms(5000)).start(&card, move |_, value| write(value));
    harness.next_frame();
    assert_eq!((card.frame(), card.is_animating(), values.take()), (target, false, vec![9.0]));
    harness.settle();
    assert_eq!(log.take(), [Completion::Finished]);
}

#[test]
fn an_indeterminate_bar_rests_while_motion_is_reduced() {
    let harness = Harness::new();
    let bar = ProgressBar::new();
    bar.set_indeterminate();
    let window = harness.show(&bar, SIZE);
    window.set_theme(Theme::new().with_reduced_motion(true));
    harness.advance(ms(100));
    let frames = window.frames();
    harness.advance(ms(500));
    assert_eq!(window.frames(), frames);
    assert_eq!([at(&window, 20, 150), at(&window, 200, 150)], [pixel(Color::TRACK), pixel(Color::ACCENT)]);
    window.set_theme(Theme::new());
    harness.advance(ms(500));
    assert!(window.frames() > frames + 20);
}
