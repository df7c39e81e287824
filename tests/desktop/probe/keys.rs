//! Two fields and a button, each 32 high, with shortcuts. It is asked what has come of the keys and the wheel.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rondo_ui::{
    App, Button, Error, Event, EventPhase, ImeEvent, Interaction, Response, ScrollDelta, Shortcut, Size, Stack,
    TextField, View,
};

#[derive(Default)]
struct Seen {
    composition: RefCell<String>,
    notches: Cell<f64>,
    /// The shortcuts that have run, and what the button found in the first field.
    commands: RefCell<String>,
}

impl Interaction for Seen {
    fn phase(&self) -> EventPhase {
        EventPhase::Capture
    }

    fn handle_event(&self, _: &View, event: &Event) -> Response {
        match event {
            Event::Ime(ImeEvent::Compose { text, .. }) => self.composition.borrow_mut().clone_from(text),
            Event::Scroll(scroll) => {
                if let ScrollDelta::Notches(notches) = scroll.delta {
                    self.notches.update(|sum| sum + notches.y);
                }
                return Response::Handled;
            }
            _ => {}
        }
        Response::Ignored
    }
}

/// The argument is the window's title.
pub(crate) fn run(arguments: &[String]) -> Result<(), Error> {
    let (app, first, second, save) = (App::new()?, TextField::new(), TextField::new(), Button::new("Save"));
    let (window, seen) = (app.open_window(&arguments[0], Size::new(400.0, 200.0))?, Rc::new(Seen::default()));
    let form = Stack::column().with(&first).with(&second).with(&save);
    form.add_interaction(seen.clone());
    window.set_content(&form);
    first.focus();

    for character in "qw][1/-".chars() {
        let seen = seen.clone();
        window.on_shortcut(Shortcut::command(character), move || seen.commands.borrow_mut().push(character));
    }
    let (saved, field) = (seen.clone(), first.clone());
    save.on_click(move || saved.commands.borrow_mut().push_str(&field.text()));

    crate::on_command(move |question| match question {
        "fields" => println!("{}|{}", first.text(), second.text()),
        "composition" => println!("{}", seen.composition.borrow()),
        "notches" => println!("{}", seen.notches.get()),
        "commands" => println!("{}", seen.commands.borrow()),
        "active" => println!("{}", first.is_in_active_window()),
        _ => panic!("there is no question {question:?}"),
    });
    app.run()
}
