//! Every control, menus, dialogs and other layers, gestures and the theme. What happens is also printed.

mod basics;
mod choices;
mod floating;
mod form;
mod parts;
mod touching;
mod writing;

use std::process::ExitCode;

use rondo_ui::{App, Error};

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("controls: {error}");
    ExitCode::FAILURE
}

fn run() -> Result<(), Error> {
    let app = App::new()?;
    let _form = form::Form::open(&app, |news| println!("{news}"))?;
    app.run()
}
