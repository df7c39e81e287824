//! A window that tells what its theme is, and in which appearance it was first drawn.

use std::cell::OnceCell;
use std::rc::Rc;

use rondo_ui::{App, Appearance, Behavior, Canvas, Color, Error, FontFamily, Politeness, Size, View};

#[derive(Default)]
struct FirstFrame(OnceCell<Appearance>);

impl Behavior for FirstFrame {
    fn draw(&self, view: &View, _: &mut Canvas<'_>) {
        self.0.get_or_init(|| view.window().unwrap().appearance());
    }
}

pub(crate) fn run() -> Result<(), Error> {
    let (app, first) = (App::new()?, Rc::new(FirstFrame::default()));
    let window = app.open_window("Look", Size::new(300.0, 200.0))?;
    window.set_content(View::with_behavior(first.clone()));
    crate::on_command(move |command| {
        let theme = window.theme();
        match command.split_once(' ').unwrap_or((command, "")) {
            ("first", _) => println!("{:?}", first.0.get()),
            ("appearance", _) => println!("{:?}", window.appearance()),
            ("accent", _) => println!("{:08X}", theme.color(Color::ACCENT).to_pixel(Appearance::Light)),
            ("font", name) => println!("{}", theme.font_family() == FontFamily::from_name(name)),
            ("size", _) => println!("{}", theme.text_size()),
            ("contrast", _) => println!("{}", theme.has_high_contrast()),
            ("still", _) => println!("{}", theme.reduces_motion()),
            ("click", _) => println!("{:?}", theme.double_click_time()),
            ("blink", _) => println!("{:?}", theme.caret_blink_time()),
            ("choose", "dark") => window.set_appearance(Some(Appearance::Dark)),
            ("choose", "light") => window.set_appearance(Some(Appearance::Light)),
            ("choose", _) => window.set_appearance(None),
            ("announce", text) => window.announce(text, Politeness::Polite),
            _ => panic!("there is no command {command:?}"),
        }
    });
    app.run()
}
