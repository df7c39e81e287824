//! A field, and keys that use the clipboard. Each outcome is printed as one line.
//!
//! F1 reads, F2 reads without holding the loop, F3 copies what was last read, and F4 answers once a timer has fired.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{RunLoop, sleep};
use rondo_ui::{App, Error, Key, Size, TextField};

fn main() -> Result<(), Error> {
    let (app, field, last) = (App::new()?, TextField::new(), Rc::new(RefCell::new(String::new())));
    let window = app.open_window("Probe", Size::new(400.0, 100.0))?;
    window.set_content(&field);
    field.focus();
    field.on_submit(|text| println!("submitted {}", summary(&text)));
    field.on_paste_error(|error| println!("{error:?}"));

    let (clipboard, kept) = (app.clipboard(), last.clone());
    window.on_shortcut(Key::Function(1), move || report(clipboard.text(), &kept));
    let (clipboard, kept) = (app.clipboard(), last.clone());
    window.on_shortcut(Key::Function(2), move || {
        let (text, kept) = (clipboard.text_async(), kept.clone());
        RunLoop::current().spawn(async move { report(text.await, &kept) }).detach();
    });
    let clipboard = app.clipboard();
    window.on_shortcut(Key::Function(3), move || println!("copied {:?}", clipboard.set_text(&last.borrow())));
    window.on_shortcut(Key::Function(4), || say_later("awake"));
    // A line of input does what F4 does, for when a paste holds the keys.
    RunLoop::current()
        .spawn(async {
            while let Ok(Some(Ok(_))) = rondo_loop::unblock(|| std::io::stdin().lines().next()).await {
                say_later("awake");
            }
        })
        .detach();
    app.run()
}

fn say_later(word: &'static str) {
    let say = async move {
        sleep(Duration::from_millis(50)).await;
        println!("{word}");
    };
    RunLoop::current().spawn(say).detach();
}

fn report(outcome: Result<String, Error>, last: &RefCell<String>) {
    match outcome {
        Ok(text) => {
            println!("read {}", summary(&text));
            last.replace(text);
        }
        Err(error) => println!("{error:?}"),
    }
}

fn summary(text: &str) -> String {
    if text.len() < 100 { format!("{text:?}") } else { format!("{} bytes", text.len()) }
}
