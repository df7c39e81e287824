//! Every control, both kinds of dialog, and what a window can do. What happens is also printed.

mod form;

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
