//! Buttons, choices and indicators.

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Align, Avatar, Badge, Button, ButtonStyle, Checkbox, DropDown, EmptyState, Icon, IconView, Label, ProgressBar,
    RadioGroup, Segment, SegmentedControl, Separator, Slider, Stack, Switch, ToggleButton,
};

use crate::scene::{Scene, disabled, page, row};

pub(crate) const SCENES: &[Scene] = &[
    Scene::new("buttons", 108.0, buttons),
    Scene::new("toggle", 64.0, toggle),
    Scene::new("checkbox", 64.0, checkbox),
    Scene::new("switch", 64.0, switch),
    Scene::new("radio-group", 112.0, radio_group),
    Scene::new("segmented-control", 64.0, segmented_control),
    Scene::new("drop-down", 172.0, drop_down),
    Scene::new("slider", 92.0, slider),
    Scene::new("progress-bar", 48.0, progress_bar),
    Scene::new("icons", 112.0, icons),
    Scene::new("separator", 96.0, separator),
    Scene::new("badge", 52.0, badge),
    Scene::new("avatar", 68.0, avatar),
    Scene::new("empty-state", 168.0, empty_state),
];

fn buttons(_: &Harness, window: &TestWindow) {
    let styles = row()
        .with(Button::new("Plain"))
        .with(Button::styled("Primary", ButtonStyle::Primary))
        .with(Button::styled("Destructive", ButtonStyle::Destructive));
    let others = row()
        .with(Button::new("Add").with_icon(Icon::plus()))
        .with(Button::icon_only(Icon::trash(), "Delete"))
        .with(Button::styled("Borderless", ButtonStyle::Borderless))
        .with(disabled(Button::new("Disabled")));
    window.set_content(page().with(styles).with(others));
}

fn toggle(_: &Harness, window: &TestWindow) {
    let tool = |icon, title| ToggleButton::icon_only(icon, title).with_style(ButtonStyle::Borderless);
    let (on, star) = (ToggleButton::new("On"), tool(Icon::star(), "Favourite"));
    on.set_on(true);
    star.set_on(true);
    let toggles = row().with(ToggleButton::new("Off")).with(on).with(tool(Icon::info(), "Details")).with(star);
    window.set_content(page().with(toggles));
}

fn checkbox(_: &Harness, window: &TestWindow) {
    let ticked = Checkbox::new("Ticked");
    ticked.set_checked(true);
    let boxes = row().gap(16.0).with(ticked).with(Checkbox::new("Clear")).with(disabled(Checkbox::new("Disabled")));
    window.set_content(page().with(boxes));
}

fn switch(_: &Harness, window: &TestWindow) {
    let on = Switch::new("On");
    on.set_on(true);
    let switches = row().gap(16.0).with(on).with(Switch::new("Off")).with(disabled(Switch::new("Disabled")));
    window.set_content(page().with(switches));
}

fn radio_group(_: &Harness, window: &TestWindow) {
    let quality = RadioGroup::new(["Draft", "Normal", "Best"]);
    quality.set_selected_index(Some(1));
    quality.set_option_enabled(2, false);
    window.set_content(page().with(quality));
}

fn segmented_control(_: &Harness, window: &TestWindow) {
    let period = SegmentedControl::new(["Day", "Week", "Month"]);
    period.set_selected_index(Some(1));
    let layouts = [Segment::icon_only(Icon::list(), "List"), Segment::icon_only(Icon::grid(), "Grid")];
    window.set_content(page().with(row().with(period).with(SegmentedControl::new(layouts))));
}

fn drop_down(harness: &Harness, window: &TestWindow) {
    let [closed, open] = [(); 2].map(|()| DropDown::new(["Austria", "Belgium", "Croatia"]));
    closed.set_selected_index(None);
    closed.set_placeholder("Country");
    open.set_selected_index(Some(1));
    window.set_content(Stack::column().padding(16.0).with(row().with(closed).with(&open)));
    harness.settle();
    window.click(open.frame_in_window().center());
}

fn slider(_: &Harness, window: &TestWindow) {
    let [enabled, other] = [0.4, 0.7].map(|value| {
        let slider = Slider::new(0.0..=1.0);
        slider.set_value(value);
        slider
    });
    window.set_content(page().with(enabled).with(disabled(other)));
}

fn progress_bar(_: &Harness, window: &TestWindow) {
    let bar = ProgressBar::new();
    bar.set_progress(0.6);
    window.set_content(page().with(bar));
}

fn icons(_: &Harness, window: &TestWindow) {
    let icons = [
        Icon::check,
        Icon::close,
        Icon::plus,
        Icon::minus,
        Icon::chevron_up,
        Icon::chevron_down,
        Icon::chevron_left,
        Icon::chevron_right,
        Icon::more,
        Icon::search,
        Icon::trash,
        Icon::star,
        Icon::star_filled,
        Icon::info,
        Icon::list,
        Icon::grid,
        Icon::sidebar,
        Icon::settings,
        Icon::home,
        Icon::folder,
        Icon::picture,
        Icon::rotate_left,
        Icon::rotate_right,
        Icon::mail,
        Icon::inbox,
        Icon::archive,
        Icon::send,
        Icon::reply,
        Icon::compose,
    ];
    let line = |icons: &[fn() -> Icon]| icons.iter().fold(row().gap(17.0), |row, icon| row.with(IconView::new(icon())));
    window.set_content(icons.chunks(10).map(line).fold(page().gap(16.0), Stack::with));
}

fn separator(_: &Harness, window: &TestWindow) {
    let beside = Stack::row().gap(12.0).align(Align::Center);
    let beside = beside.with(Label::new("Left")).with(Separator::new()).with(Label::new("Right"));
    window.set_content(page().with(Label::new("Above")).with(Separator::new()).with(beside));
}

fn badge(_: &Harness, window: &TestWindow) {
    window.set_content(page().with([3, 12, 1500].map(Badge::new).into_iter().fold(row(), Stack::with)));
}

fn avatar(_: &Harness, window: &TestWindow) {
    let names = ["Book Club", "Sales", "Night Shift", "Customer Support"];
    window.set_content(page().with(names.map(Avatar::new).into_iter().fold(row(), Stack::with)));
}

fn empty_state(_: &Harness, window: &TestWindow) {
    let empty = EmptyState::new(Icon::search(), "No Results");
    empty.set_message("Try fewer words.");
    window.set_content(empty);
}
