//! A music library: an outline and a table in a split view, with sorting, editing in place, and drag and drop.

mod library;
mod player;

use rondo_ui::{App, Error};

fn main() -> Result<(), Error> {
    let app = App::new()?;
    let _player = player::Player::open(&app)?;
    app.run()
}
