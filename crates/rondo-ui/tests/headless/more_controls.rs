//! Icons, toggles, groups of options and separators.

use rondo_ui::accesskit::{Action, ActionRequest, Node, NodeId, Role, Toggled, TreeId};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Align, Button, ButtonStyle, Color, Icon, IconView, Key, Label, ListView, Path, RadioGroup, Rect, Segment,
    SegmentedControl, Separator, Size, Stack, Switch, TextField, Theme, ToggleButton, View, bind,
};

use crate::support::{Log, SIZE, Scripted, assert_equals_full_repaint, ms, pixel};

const SPACE: Key = Key::Character(' ');

fn column() -> Stack {
    Stack::column().align(Align::Start)
}

fn show(harness: &Harness, content: impl AsRef<View>) -> TestWindow {
    let window = harness.show(content, SIZE);
    harness.settle();
    window
}

/// The rectangle around the pixels that have exactly `color`.
fn extent(window: &TestWindow, color: Color) -> Option<Rect> {
    let shot = window.screenshot();
    let places = (0..shot.size().height).flat_map(|y| (0..shot.size().width).map(move |x| (x, y)));
    let (xs, ys): (Vec<_>, Vec<_>) = places.filter(|&(x, y)| shot.pixel(x, y) == pixel(color)).unzip();
    let [left, right, top, bottom] =
        [xs.iter().min()?, xs.iter().max()?, ys.iter().min()?, ys.iter().max()?].map(|&at| f64::from(at));
    Some(Rect::new(left, top, right + 1.0 - left, bottom + 1.0 - top))
}

fn nodes(harness: &Harness, window: &TestWindow) -> (Vec<(NodeId, Node)>, NodeId) {
    window.disconnect_screen_reader();
    harness.settle();
    window.take_accessibility_updates();
    window.connect_screen_reader();
    harness.settle();
    let [update] = window.take_accessibility_updates().try_into().unwrap();
    (update.nodes, update.focus)
}

fn named<'a>(nodes: &'a [(NodeId, Node)], label: &str) -> &'a (NodeId, Node) {
    nodes.iter().find(|(_, node)| node.label() == Some(label)).unwrap()
}

#[test]
fn an_icon_keeps_its_proportions_and_takes_the_colour_of_text() {
    let harness = Harness::new();
    let wide = Icon::from_svg("M0-10h20v10H0z", Rect::new(0.0, -10.0, 20.0, 10.0)).unwrap();
    let view = IconView::new(wide);
    let window = show(&harness, column().with(&view));
    assert_eq!(extent(&window, Color::LABEL), Some(Rect::new(0.0, 4.0, 16.0, 8.0)));
    window.set_theme(Theme::new().with_text_size(28.0).with_color(Color::LABEL, Color::BLACK));
    harness.settle();
    assert_eq!(extent(&window, Color::BLACK), Some(Rect::new(0.0, 8.0, 32.0, 16.0)));
    view.set_icon_size(Some(f64::NAN));
    harness.settle();
    assert_eq!((view.frame().size(), extent(&window, Color::BLACK)), (Size::ZERO, None));
}

#[test]
fn an_icon_without_room_or_a_view_box_draws_nothing() {
    let harness = Harness::new();
    let view = Scripted::default().draw(|canvas| {
        let (square, bounds) = (Path::rect(Rect::new(0.0, 0.0, 9.0, 9.0)), canvas.bounds());
        for bad in [0.0, -1.0, f64::NAN] {
            Icon::new(square.clone(), Rect::new(0.0, 0.0, bad, 9.0)).draw(canvas, bounds, Color::BLACK);
            Icon::star_filled().draw(canvas, Rect::new(0.0, 0.0, 50.0, bad), Color::BLACK);
        }
    });
    let window = show(&harness, view.view());
    assert!(window.screenshot().pixels().iter().all(|&each| each == pixel(Color::BACKGROUND)));
}

#[test]
fn each_built_in_icon_lies_in_the_middle_of_its_box() {
    let harness = Harness::new();
    let view = IconView::default();
    view.set_icon_size(Some(160.0));
    let window = show(&harness, column().with(&view));
    let chevrons = [Icon::chevron_down, Icon::chevron_up, Icon::chevron_left, Icon::chevron_right];
    let signs = [Icon::check, Icon::close, Icon::plus, Icon::minus, Icon::info, Icon::more];
    let things = [Icon::search, Icon::trash, Icon::star, Icon::star_filled, Icon::list, Icon::grid];
    let browsing = [Icon::folder, Icon::home, Icon::picture, Icon::sidebar, Icon::rotate_left, Icon::rotate_right];
    for icon in chevrons.into_iter().chain(signs).chain(things).chain(browsing) {
        view.set_icon(Some(icon()));
        harness.settle();
        let ink = extent(&window, Color::LABEL).unwrap();
        assert!((ink.center() - view.bounds().center()).length() < 5.0, "{ink:?} of {:?}", icon());
        assert!(ink.x > 0.0 && ink.y > 0.0 && ink.width.max(ink.height) > 90.0, "{ink:?} of {:?}", icon());
    }
}

#[test]
fn a_button_makes_room_for_its_icon_and_is_square_with_nothing_else() {
    let harness = Harness::new();
    let (titled, bare, clicks) = (Button::new("Add"), Button::icon_only(Icon::trash(), "Delete"), Log::new());
    let write = clicks.writer();
    bare.on_click(move || write(()));
    let window = show(&harness, column().with(&titled).with(&bare));
    let width = titled.frame().width;
    titled.set_icon(Some(Icon::plus()));
    window.click_on("Delete");
    harness.settle();
    assert_eq!((titled.frame().width, bare.frame().size()), (width + 22.0, Size::new(32.0, 32.0)));
    assert_eq!(clicks.take().len(), 1);
    bare.set_icon(None);
    assert_eq!(bare.size_that_fits(None), Button::new("Delete").size_that_fits(None));
}

#[test]
fn a_borderless_button_has_a_face_only_under_the_pointer() {
    let harness = Harness::new();
    let window = show(&harness, column().with(Button::styled("Edit", ButtonStyle::Borderless)));
    let edge = || {
        harness.settle();
        window.screenshot().pixel(20, 0)
    };
    assert_eq!(edge(), pixel(Color::BACKGROUND));
    window.move_pointer((20.0, 10.0));
    let hovered = edge();
    window.press((20.0, 10.0));
    assert!(edge() < hovered && hovered < pixel(Color::BACKGROUND));
}

#[test]
fn toggles_report_the_user_and_not_the_program() {
    let harness = Harness::new();
    let (switch, bold, log) = (Switch::new("Sound"), ToggleButton::new("Bold"), Log::new());
    switch.on_change(log.writer());
    bold.on_change(log.writer());
    let window = show(&harness, column().with(&switch).with(&bold));
    switch.set_on(true);
    bold.set_on(true);
    harness.settle();
    assert!(extent(&window, Color::SELECTION).is_some());
    [Key::Tab, SPACE, Key::Enter, Key::Tab, Key::Enter, SPACE].into_iter().for_each(|key| window.key(key));
    window.click_on("Sound");
    harness.settle();
    assert_eq!(log.take(), [false, false, true, true]);
    switch.set_enabled(false);
    window.click(switch.frame_in_window().center());
    harness.settle();
    assert_eq!((switch.is_on(), log.take()), (true, vec![]));
}

#[test]
fn a_knob_slides_for_the_user_unless_motion_is_reduced() {
    let harness = Harness::new();
    let switch = Switch::new("");
    let window = show(&harness, column().with(&switch));
    let theme = Theme::new().with_color(Color::KNOB, Color::BLACK);
    window.set_theme(theme.clone());
    harness.settle();
    let knob = || extent(&window, Color::BLACK).unwrap().center().x;
    assert_eq!(knob(), 14.0);

    window.click((10.0, 10.0));
    harness.advance(ms(50));
    assert!(knob() > 15.0 && knob() < 29.0, "{}", knob());
    assert_equals_full_repaint(&window, "on the way");
    harness.advance(ms(200));
    let frames = window.frames();
    harness.advance(ms(1000));
    assert_eq!((knob(), window.frames()), (30.0, frames));

    switch.set_on(false);
    harness.next_frame();
    assert_eq!(knob(), 14.0);
    window.set_theme(theme.with_reduced_motion(true));
    window.click((10.0, 10.0));
    harness.advance(ms(20));
    assert_eq!(knob(), 30.0);
}

#[test]
fn a_handler_can_refuse_a_switch() {
    let harness = Harness::new();
    let switch = Switch::new("Sound");
    switch.on_change(bind!(&switch, |switch, _| switch.set_on(false)));
    let window = show(&harness, column().with(&switch));
    window.click_on("Sound");
    harness.advance(ms(50));
    assert_eq!((switch.is_on(), extent(&window, Color::ACCENT)), (false, None));
}

#[test]
fn a_radio_group_is_one_tab_stop_whose_arrows_go_round_past_disabled_options() {
    let harness = Harness::new();
    let (group, field, log) = (RadioGroup::new(["A", "B", "C", "D"]), TextField::new(), Log::new());
    group.on_change(log.writer());
    group.set_option_enabled(1, false);
    let window = show(&harness, column().with(&group).with(&field));
    for key in [Key::Tab, Key::Down, Key::Right, Key::Down, Key::Up, Key::Home, SPACE, Key::End, Key::Left] {
        window.key(key);
        harness.settle();
        assert_equals_full_repaint(&window, format!("{key:?}"));
    }
    assert_eq!(log.take(), [2, 3, 0, 3, 0, 3, 2]);
    // A round ring's outermost pixels are not wholly covered.
    assert_eq!(extent(&window, Color::FOCUS_RING), Some(Rect::new(0.0, 56.0, 24.0, 24.0).inset(1.0, 1.0)));
    window.key(Key::Tab);
    harness.settle();
    assert!(field.has_focus());

    window.click(window.find("B").frame_in_window().center());
    window.click_on("C");
    window.click_on("A");
    harness.settle();
    assert_eq!((log.take(), group.has_focus()), (vec![0], true));
}

#[test]
fn a_ring_shows_only_while_the_window_is_active() {
    let harness = Harness::new();
    let page = column().with(Switch::new("S")).with(ToggleButton::new("T")).with(RadioGroup::new(["A", "B"]));
    let window = show(&harness, page.with(SegmentedControl::new(["C", "D"])));
    window.set_theme(Theme::new().with_color(Color::FOCUS_RING, Color::hex(0xFF0000)));
    for stop in 0..4 {
        window.key(Key::Tab);
        for (change, is_lit) in [(TestWindow::lose_focus as fn(&_), false), (TestWindow::gain_focus, true)] {
            change(&window);
            harness.settle();
            assert_eq!(extent(&window, Color::hex(0xFF0000)).is_some(), is_lit, "stop {stop}");
            assert_equals_full_repaint(&window, stop);
        }
    }
}

#[test]
fn a_group_may_have_no_selection_and_no_options() {
    let harness = Harness::new();
    let (group, log) = (RadioGroup::new(["A", "B", "C"]).horizontal(), Log::new());
    group.on_change(log.writer());
    let window = show(&harness, column().with(&group));
    assert_eq!((window.find("C").frame().y, group.frame().height), (0.0, 24.0));
    group.set_selected_index(Some(usize::MAX));
    group.set_option_enabled(usize::MAX, false);
    assert_eq!(group.selected_index(), None);
    [Key::Tab, SPACE, Key::End].into_iter().for_each(|key| window.key(key));
    harness.settle();
    assert_eq!(log.take(), [0, 2]);

    group.set_options(["X", "Y", "Z"]);
    assert_eq!(group.selected_index(), Some(2));
    group.set_options([""; 0]);
    [Key::Down, Key::Home, SPACE].into_iter().for_each(|key| window.key(key));
    harness.settle();
    group.set_options(["X", "Y", "Z"]);
    assert_eq!((group.selected_index(), log.take()), (None, vec![]));
}

#[test]
fn segments_share_the_width_and_the_thumb_follows_the_selection() {
    let harness = Harness::new();
    let (control, log) = (SegmentedControl::new(["Day", "Week", "A long month"]), Log::new());
    control.on_change(log.writer());
    let window = show(&harness, Stack::column().with(&control));
    window.set_theme(Theme::new().with_color(Color::CONTROL, Color::hex(0xFF0000)));
    window.click_on("Week");
    harness.advance(ms(50));
    let thumb = || extent(&window, Color::hex(0xFF0000)).unwrap();
    assert!(thumb().x > 10.0 && thumb().x < 130.0, "{:?}", thumb());
    assert_equals_full_repaint(&window, "on the way");
    harness.advance(ms(200));
    assert_eq!(thumb(), Rect::new(134.0, 2.0, 132.0, 28.0));

    [Key::Down, Key::Right, Key::Right, Key::Left].into_iter().for_each(|key| window.key(key));
    harness.advance(ms(30));
    control.set_selected_index(Some(0));
    harness.next_frame();
    assert_eq!((log.take(), thumb().center().x), (vec![1, 2, 0, 2], 68.0));
}

#[test]
fn a_handler_may_replace_the_options_that_called_it() {
    let harness = Harness::new();
    let control = SegmentedControl::new(["A", "B"]);
    control.on_change(bind!(&control, |control, _| control.set_segments(["Only"])));
    let window = show(&harness, column().with(&control));
    window.click_on("B");
    harness.settle();
    assert_eq!((control.selected_index(), window.labels()), (None, vec!["Only".into()]));
    assert_equals_full_repaint(&window, "replaced");
}

#[test]
fn the_same_segments_again_keep_a_press() {
    let harness = Harness::new();
    let control = SegmentedControl::new(["A", "B"]);
    let window = show(&harness, column().with(&control));
    window.press(window.find("B").frame_in_window().center());
    harness.settle();
    control.set_segments(["A", "B"]);
    window.release();
    harness.settle();
    assert_eq!(control.selected_index(), Some(1));
}

#[test]
fn what_the_user_did_in_a_cell_does_not_pass_to_the_next_item() {
    struct Cell(Stack, Switch, ToggleButton, SegmentedControl);

    impl AsRef<View> for Cell {
        fn as_ref(&self) -> &View {
            &self.0
        }
    }

    let harness = Harness::new();
    let list = ListView::new(|| {
        let (switch, toggle, segments) = (Switch::new("S"), ToggleButton::new("T"), SegmentedControl::new(["A", "B"]));
        Cell(Stack::row().with(&switch).with(&toggle).with(&segments), switch, toggle, segments)
    });
    list.set_rows(1, |_, _| {});
    let window = show(&harness, &list);
    let (untouched, state) =
        (window.screenshot(), || list.with_cell(0, |it| (it.1.is_on(), it.2.is_on(), it.3.selected_index())));
    ["S", "T", "B"].into_iter().for_each(|label| window.click_on(label));
    window.move_pointer((390.0, 290.0));
    harness.advance(ms(40));
    assert_eq!(state(), Some((true, true, Some(1))));
    list.remove_rows(0..1).unwrap();
    list.insert_rows(0..1).unwrap();
    harness.next_frame();
    assert_eq!(state(), Some((false, false, Some(0))));
    assert!(window.screenshot() == untouched);
}

#[test]
fn a_separator_crosses_its_stack_either_way() {
    let harness = Harness::new();
    let (flat, upright) = (Separator::new(), Separator::new());
    let long = Label::new("Long words. ".repeat(50));
    let row = Stack::row().with(Button::new("A")).with(&upright).with(long);
    let window = show(&harness, column().with(&flat).with(row));
    assert_eq!((flat.frame().size(), upright.frame().size()), (Size::new(400.0, 1.0), Size::new(1.0, 32.0)));
    assert_eq!(window.screenshot().pixel(upright.frame().x as u32, 2), pixel(Color::SEPARATOR));
    window.resize(SIZE, 1.5);
    harness.settle();
    assert_eq!([0, 1].map(|y| window.screenshot().pixel(500, y)), [Color::SEPARATOR, Color::BACKGROUND].map(pixel));
}

#[test]
fn a_screen_reader_finds_roles_and_states_and_can_choose() {
    let harness = Harness::new();
    let (switch, icon) = (Switch::new("Sound"), IconView::new(Icon::star()));
    let layout = SegmentedControl::new([Segment::icon_only(Icon::list(), "List"), "Grid".into(), "Map".into()]);
    layout.set_accessibility_label("Layout");
    layout.set_segment_enabled(2, false);
    switch.set_on(true);
    icon.set_title("Starred");
    let page = column().with(switch).with(ToggleButton::icon_only(Icon::info(), "Details")).with(&layout);
    let window = show(&harness, page.with(icon).with(IconView::new(Icon::check())).with(Separator::new()));
    layout.focus();

    let (all, focus) = nodes(&harness, &window);
    for (label, role, toggled) in [
        ("Sound", Role::Switch, Some(Toggled::True)),
        ("Details", Role::Button, Some(Toggled::False)),
        ("Layout", Role::RadioGroup, None),
        ("List", Role::RadioButton, Some(Toggled::True)),
        ("Grid", Role::RadioButton, Some(Toggled::False)),
        ("Starred", Role::Image, None),
    ] {
        let (_, node) = named(&all, label);
        assert_eq!((node.role(), node.toggled(), node.is_disabled()), (role, toggled, false), "{label}");
    }
    let count = |role| all.iter().filter(|(_, node)| node.role() == role).count();
    assert_eq!((count(Role::Image), count(Role::Splitter)), (1, 1));
    assert_eq!((focus, named(&all, "Map").1.is_disabled()), (named(&all, "List").0, true));

    let target_node = named(&all, "Grid").0;
    window.request_action(ActionRequest { action: Action::Click, target_tree: TreeId::ROOT, target_node, data: None });
    harness.settle();
    assert_eq!(layout.selected_index(), Some(1));
    assert_eq!(window.take_accessibility_updates().last().unwrap().focus, target_node);
}

#[test]
fn controls_take_their_sizes_from_the_theme_however_odd_it_is() {
    let harness = Harness::new();
    let (segments, toggle, switch) = (SegmentedControl::new(["A", "B"]), ToggleButton::new("T"), Switch::new(""));
    let page = column().with(&segments).with(&toggle).with(&switch).with(RadioGroup::new(["A", "B"]));
    let window = show(&harness, page.with(Button::new("B").with_icon(Icon::plus())).with(TextField::new()));
    window.set_theme(Theme::new().with_text_size(28.0));
    harness.settle();
    assert_eq!([segments.frame().height, toggle.frame().height, switch.frame().height], [52.0, 52.0, 46.0]);
    window.key(Key::Tab);
    for odd in [0.0, f64::NAN, f64::INFINITY] {
        window.set_theme(Theme::new().with_text_size(odd).with_spacing(odd).with_corner_radius(odd));
        harness.settle();
        assert_equals_full_repaint(&window, odd);
    }
}
