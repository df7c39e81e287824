//! The probe's scene of keys, on the screen and with the keyboard.

use crate::running::Probe;
use crate::session::Session;

pub(crate) const START_OF_FIRST_FIELD: (u32, u32) = (3, 16);
pub(crate) const END_OF_FIRST_FIELD: (u32, u32) = (380, 16);
pub(crate) const SECOND_FIELD: (u32, u32) = (200, 48);
pub(crate) const BUTTON: (u32, u32) = (30, 80);

pub(crate) struct Form<'a> {
    pub(crate) app: Probe,
    pub(crate) window: u32,
    session: &'a Session,
}

impl<'a> Form<'a> {
    pub(crate) fn new(session: &'a Session, app: Probe, window: u32) -> Self {
        Self { app, window, session }
    }

    pub(crate) fn open(session: &'a Session, title: &str) -> Self {
        let form = Self::new(session, session.probe(&["keys", title]), session.window(title));
        form.activate();
        form.click(END_OF_FIRST_FIELD);
        form
    }

    pub(crate) fn activate(&self) {
        self.session.activate(self.window);
        self.app.await_answer("active", "true");
    }

    pub(crate) fn click(&self, (x, y): (u32, u32)) {
        self.session.click(self.window, x, y);
    }

    /// Presses keys, given by their X11 names or codes with spaces between.
    pub(crate) fn keys(&self, keys: &str) {
        self.session.x.xdotool(&format!("key --delay 40 {keys}"));
    }

    #[track_caller]
    pub(crate) fn expect_fields(&self, first: &str, second: &str) {
        self.app.await_answer("fields", &format!("{first}|{second}"));
    }
}
