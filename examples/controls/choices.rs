//! The page of toolbars and choices, which also restyle the app.

use rondo_ui::{
    App, Button, ButtonStyle, Color, DropDown, Icon, RadioGroup, ScrollView, Segment, SegmentedControl, Separator,
    Stack, Switch, Theme, ToggleButton,
};

use super::parts::{Status, captioned, page, section};

const ACCENTS: [(&str, u32, u32); 4] = [
    ("Blue", 0x2563EB, 0x4C8DFF),
    ("Green", 0x0B7A55, 0x4CD6A0),
    ("Orange", 0xC2410C, 0xFF9B5E),
    ("Purple", 0x7C3AED, 0xB594FF),
];
const TEXT_SIZES: [(&str, f64); 3] = [("Small", 12.0), ("Normal", 14.0), ("Large", 17.0)];
const CORNERS: [(&str, f64); 3] = [("Square", 0.0), ("Soft", 6.0), ("Round", 14.0)];

pub(crate) fn choices(app: &App, status: &Status) -> ScrollView {
    page([section("Toolbar").with(toolbar(status)), theme(app)])
}

fn toolbar(status: &Status) -> Stack {
    let tool = |icon, title: &str, hint| {
        let button = Button::icon_only(icon, title).with_style(ButtonStyle::Borderless);
        button.set_tooltip(hint);
        button.on_click(status.say(title));
        button
    };
    let star = ToggleButton::icon_only(Icon::star(), "Favourite").with_style(ButtonStyle::Borderless);
    star.set_tooltip("Mark as a favourite");
    star.on_change(status.tell(|on| format!("Favourite: {on}")));
    let details = ToggleButton::new("Details").with_icon(Icon::info());
    details.on_change(status.tell(|on| format!("Details: {on}")));
    let add = Button::styled("Add", ButtonStyle::Primary).with_icon(Icon::plus());
    add.on_click(status.say("Add"));
    let layout =
        SegmentedControl::new([Segment::icon_only(Icon::list(), "List"), Segment::icon_only(Icon::grid(), "Grid")]);
    layout.set_accessibility_label("Layout");
    layout.on_change(status.tell(|index: usize| format!("Layout: {}", ["list", "grid"][index])));
    Stack::row()
        .gap(6.0)
        .with(tool(Icon::chevron_left(), "Back", "Go back"))
        .with(tool(Icon::chevron_right(), "Forward", "Go forward"))
        .with(Separator::new())
        .with(star)
        .with(tool(Icon::trash(), "Trash", "Move to the trash"))
        .with_spacer()
        .with(details)
        .with(layout)
        .with(add)
}

fn theme(app: &App) -> Stack {
    let accent = DropDown::new(ACCENTS.map(|(name, ..)| name));
    let size = RadioGroup::new(TEXT_SIZES.map(|(name, _)| name)).horizontal();
    let corners = SegmentedControl::new(CORNERS.map(|(name, _)| name));
    let still = Switch::new("Reduce motion");
    size.set_selected_index(Some(1));
    corners.set_selected_index(Some(1));
    accent.on_change(restyle(app, |theme, index: usize| {
        theme.with_accent(Color::dynamic(Color::hex(ACCENTS[index].1), Color::hex(ACCENTS[index].2)))
    }));
    size.on_change(restyle(app, |theme, index: usize| theme.with_text_size(TEXT_SIZES[index].1)));
    corners.on_change(restyle(app, |theme, index: usize| theme.with_corner_radius(CORNERS[index].1)));
    still.on_change(restyle(app, Theme::with_reduced_motion));
    section("Theme")
        .with(captioned("Accent", accent))
        .with(captioned("Text size", size))
        .with(captioned("Corners", corners))
        .with(Separator::new())
        .with(still)
}

fn restyle<T: 'static>(app: &App, change: fn(Theme, T) -> Theme) -> impl Fn(T) + use<T> {
    let app = app.clone();
    move |value| app.set_theme(change(app.theme(), value))
}
