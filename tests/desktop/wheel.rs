//! A wheel that arrives as X11 buttons, as it does over VNC.

use crate::form::Form;
use crate::session::Session;

#[test]
#[ignore = "needs openbox"]
fn a_click_of_a_wheel_button_is_one_notch() {
    let session = Session::with_window_manager("openbox");
    let form = Form::open(&session, "Keys");
    session.x.xdotool("click --repeat 7 --delay 5 5 click 4 sleep 0.6 click 4");
    // The key comes after the last release.
    form.keys("a");
    form.expect_fields("a", "");
    assert_eq!(form.app.ask("notches"), "5");
}
