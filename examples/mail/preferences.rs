//! The popover that restyles every window while the user chooses.

use rondo_ui::{
    App, Appearance, Button, ButtonStyle, Color, Command, Icon, Label, Popover, SegmentedControl, Shortcut, Sizing,
    Stack, Theme, View, bind,
};

const APPEARANCES: [Option<Appearance>; 3] = [None, Some(Appearance::Light), Some(Appearance::Dark)];
const GREEN: Color = Color::dynamic(Color::hex(0x0B7A55), Color::hex(0x4CD6A0));
const PURPLE: Color = Color::dynamic(Color::hex(0x7D3FC9), Color::hex(0xC4A0FF));

pub(crate) fn command_and_button(app: &App) -> (Command, Button) {
    let button = Button::icon_only(Icon::settings(), "Preferences").with_style(ButtonStyle::Borderless);
    let popover = Popover::new(form(app));
    let command = Command::new("Preferences…", bind!(&button, |button| popover.show(button)));
    button.set_tooltip("Preferences");
    button.on_click(command.action());
    (command.shortcut(Shortcut::command(',')), button)
}

fn form(app: &App) -> Stack {
    let appearance = SegmentedControl::new(["System", "Light", "Dark"]);
    appearance.on_change(bind!(app, |app, index| app.set_appearance(APPEARANCES[index])));
    let accent = SegmentedControl::new(["System", "Green", "Purple"]);
    let themes = [Theme::new(), Theme::new().with_accent(GREEN), Theme::new().with_accent(PURPLE)];
    accent.on_change(bind!(app, |app, index: usize| app.set_theme(themes[index].clone())));
    Stack::column().gap(10.0).with(setting("Appearance", &appearance)).with(setting("Accent", &accent))
}

fn setting(name: &str, control: &View) -> Stack {
    control.set_accessibility_label(name);
    Stack::row().gap(16.0).with(Label::new(name)).with_spacer().with_sized(control, Sizing::Fixed(240.0))
}
