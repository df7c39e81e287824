//! A window with a label and a button.

use std::cell::Cell;

use rondo_ui::{Align, App, Button, ButtonStyle, Justify, Label, Size, Stack, TextStyle};

fn main() -> Result<(), rondo_ui::Error> {
    let app = App::new()?;
    let label = Label::styled("Hello, Rondo", TextStyle::new().size(24.0));
    let button = Button::styled("Count", ButtonStyle::Primary);
    let page = Stack::column().gap(16.0).align(Align::Center).justify(Justify::Center).with(&label).with(&button);
    let count = Cell::new(0);
    button.on_click(move || {
        count.set(count.get() + 1);
        label.set_text(format!("Count: {}", count.get()));
    });
    app.open_window("Hello", Size::new(360.0, 200.0))?.set_content(page);
    app.run()
}
