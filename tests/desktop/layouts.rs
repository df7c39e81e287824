//! Real keyboard layouts. Keys are sent by their codes, so that the layout decides what they mean.

use crate::form::Form;
use crate::session::Session;

fn session_in(layout: &str) -> Session {
    let session = Session::with_window_manager("openbox");
    // The first key from xdotool gives the server's keyboard that device's own layout.
    session.x.xdotool("key Shift_L");
    session.output("setxkbmap", &layout.split(' ').collect::<Vec<_>>());
    session
}

#[test]
#[ignore = "needs openbox and setxkbmap"]
fn dead_keys_and_the_third_level_type_german() {
    let session = session_in("de");
    let form = Form::open(&session, "Keys");
    // Acute and E, AltGr and Q, and the keys of the US minus and semicolon.
    form.keys("21 26 108+24 20 47");
    form.expect_fields("é@ßö", "");
}
