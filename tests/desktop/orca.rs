//! What a real Orca says of the examples. No speech server runs, so it is read from Orca's log.

use std::cell::Cell;
use std::fs;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::desktop::{Process, poll};
use crate::session::Session;

const LOG: &str = "orca.log";

struct Orca {
    /// It ignores a request to end, so it is no part of the session.
    _process: Process,
    session: Session,
    /// How many of its utterances the test has passed.
    heard: Cell<usize>,
    _turn: MutexGuard<'static, ()>,
}

impl Orca {
    fn start() -> Self {
        // It refuses to run twice for one user.
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let mut session = Session::with_window_manager("openbox");
        session.set_env("GSETTINGS_BACKEND", "memory");
        session.set_env("SPEECHD_CMD", "/bin/false");
        session.spawn(session.command("/usr/libexec/at-spi-bus-launcher").arg("--launch-immediately"));
        session.await_bus_name("org.a11y.Bus");
        let logging = format!(
            "import os, orca.debug as debug\n\
             debug.debugFile = open(os.path.expanduser('~/{LOG}'), 'w', buffering=1)\n\
             debug.debugLevel = debug.LEVEL_ALL\n"
        );
        session.write(".local/share/orca/orca-customizations.py", &logging);
        let process = Process::spawn(session.command("orca").args(["--disable", "braille"]));
        let orca = Self { _process: process, session, heard: Cell::new(0), _turn: turn };
        orca.says(&["Screen reader on"]);
        orca
    }

    fn utterances(&self) -> Vec<String> {
        let log = fs::read_to_string(self.session.home().join(LOG)).unwrap_or_default();
        let spoken = log.split("SPEECH OUTPUT: '").skip(1 + self.heard.get());
        spoken.filter_map(|entry| Some(entry.split_once('{')?.0.to_owned())).collect()
    }

    /// Waits until it has said things that hold each of `words`, in order.
    #[track_caller]
    fn says(&self, words: &[&str]) {
        for words in words {
            let found = poll(|| self.utterances().iter().position(|utterance| utterance.contains(words)));
            let index = found.unwrap_or_else(|| panic!("Orca never said {words:?}, only {:?}", self.utterances()));
            self.heard.update(|heard| heard + index + 1);
        }
    }

    #[track_caller]
    fn walk(&self, steps: &[(&str, &[&str])]) {
        for (keys, words) in steps {
            self.session.x.xdotool(&format!("key --delay 150 {keys}"));
            self.says(words);
        }
    }
}

#[test]
#[ignore = "needs Orca"]
fn controls_menus_status_text_and_toasts_are_spoken() {
    let orca = Orca::start();
    let _app = orca.session.example("controls", &[]);
    orca.says(&["Controls frame"]);
    let window = orca.session.window("Controls");
    let resize = |height| orca.session.x.xdotool(&format!("windowsize --sync {window} 720 {height}"));
    // The page now scrolls, and so is a stop.
    resize(400);
    orca.walk(&[
        ("Tab", &["Basics", "selected radio button"]),
        ("Tab", &["Inputs panel"]),
        ("Tab", &["Name entry"]),
        ("A d a Return", &["Hello, Ada"]),
        ("Tab", &["Volume slider 40"]),
        ("Tab", &["Mute check box not checked"]),
        ("space", &["Muted"]),
    ]);
    resize(640);
    orca.walk(&[
        ("F10", &["File menu", "New Window", "Ctrl+N"]),
        ("Escape ctrl+2 Tab", &["Choices"]),
        ("Tab", &["Back push button", "Go back"]),
        ("Tab Tab Tab Tab Tab Tab Tab", &["Accent combo box", "Blue"]),
        ("space", &["Blue"]),
        ("Down", &["Green"]),
        ("Return", &["Accent combo box", "Green"]),
        ("ctrl+3 Tab Tab", &["Display… push button"]),
        ("space", &["Brightness dialog", "Brightness slider"]),
        ("Escape Tab Tab", &["Notify push button"]),
        ("Return", &["Nothing is new"]),
        ("Tab", &["Planets, 8 items"]),
        ("Down", &["Mercury"]),
        ("Delete", &["Mercury was deleted"]),
    ]);
}

#[test]
#[ignore = "needs Orca"]
fn the_same_announcement_is_spoken_twice_and_the_app_then_sleeps() {
    let orca = Orca::start();
    let app = orca.session.probe(&["look"]);
    orca.says(&["Look frame"]);
    for _ in 0..2 {
        app.send("announce All is well");
        orca.says(&["All is well"]);
    }
    app.process.assert_falls_asleep();
}

#[test]
#[ignore = "needs Orca"]
fn the_rows_of_the_feed_are_read() {
    let orca = Orca::start();
    let _app = orca.session.example("feed", &[]);
    orca.says(&["Messages"]);
    // The first older message, whose number is negative, comes after 0.4 s.
    std::thread::sleep(std::time::Duration::from_secs(2));
    orca.walk(&[("Home", &["#-"]), ("Down", &["#"]), ("End", &["#"])]);
}

#[test]
#[ignore = "needs Orca"]
fn an_outline_and_a_table_are_read() {
    let orca = Orca::start();
    let _app = orca.session.example("playlists", &[]);
    orca.says(&["All Songs"]);
    orca.walk(&[
        ("Tab Down", &["Playlists", "expanded, level 1"]),
        ("Left", &["collapsed, level 1"]),
        ("Right Down", &["Morning", "level 2"]),
        ("Tab Tab", &["Songs, 9 rows, 4 columns"]),
        ("Down", &["Restless Signals"]),
        ("Tab", &["Title column header"]),
        ("Down", &["Distant Tides"]),
    ]);
}
