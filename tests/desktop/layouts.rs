//! Real keyboard layouts. Keys are sent by their codes, so that the layout decides what they mean.

use crate::form::{BUTTON, Form};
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

#[test]
#[ignore = "needs openbox and setxkbmap"]
fn shortcuts_work_in_every_layout() {
    // The US layout has Q, W, ], [, 1 and - on these keys, and / on 61. 108 is AltGr.
    let by_place = "24 25 35 34 10 20";
    let layouts = [
        ("us", by_place, "qw][1-"),
        ("ru", "24 25 35 34 10 20 61", "qw][1-/"),
        ("gr", by_place, "qw][1-"),
        // Hebrew mirrors its brackets.
        ("il", "24 25 35 34 10 20 61", "qw[]1-/"),
        ("ara", by_place, "qw][1-"),
        ("th", by_place, "qw][1-"),
        ("fr", "24 38 52 108+14 10 15", "qw[1-"),
        ("cz", "24 25 34 10 61", "qw[1-"),
        ("de", "24 25 108+18 34 10 61", "qw][1-"),
        ("us -variant dvorak", "24 25 53 59 21 20", "qw]["),
    ];
    for (layout, keys, commands) in layouts {
        let session = session_in(layout);
        let form = Form::open(&session, "Keys");
        form.keys(&keys.split(' ').map(|key| format!("37+{key}")).collect::<Vec<_>>().join(" "));
        println!("{layout}");
        form.app.await_answer("commands", commands);
    }
}

#[test]
#[ignore = "needs openbox and setxkbmap"]
fn the_second_of_two_layouts_types_and_has_shortcuts() {
    let session = session_in("us,gr");
    let form = Form::open(&session, "Keys");
    // xdotool switches to the layout that has the letter. These are on the keys of B, A, C, V and W.
    form.keys("Greek_beta ctrl+Greek_alpha ctrl+Greek_psi End ctrl+Greek_omega ctrl+Greek_finalsmallsigma");
    form.expect_fields("ββ", "");
    form.app.await_answer("commands", "w");
}

#[test]
#[ignore = "needs openbox and setxkbmap"]
fn a_dead_key_is_a_shortcut_outside_a_field() {
    let session = session_in("fr");
    let form = Form::open(&session, "Keys");
    form.click(BUTTON);
    form.keys("37+34 37+10");
    form.app.await_answer("commands", "[1");
}
