//! A view of one's own: a curve whose points can be dragged, moved with the keys, and worked by a screen reader.

mod curve;

use rondo_ui::{App, Size};

fn main() -> Result<(), rondo_ui::Error> {
    let app = App::new()?;
    app.open_window("Equaliser", Size::new(560.0, 360.0))?.set_content(curve::page());
    app.run()
}
