//! The mail app under a user's hands.

use image::RgbImage;

use super::desktop::{Desktop, poll};
use super::xvfb::Xvfb;
use crate::support::*;

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn searching_deleting_undoing_and_completing_an_address() {
    let mut desktop = Xvfb::start();
    let mut app = desktop.launch(&mut example("mail"));
    let has_row = |screen: &RgbImage, y| ink(screen, 275..570, y..y + 50) > 100;
    desktop
        .expect("a full list", |screen| has_row(screen, 130) && has_row(screen, 650) && screen[(900, 700)].0[0] > 200);

    desktop.activate("Mail");
    desktop.key("ctrl+f");
    desktop.type_text("mail/77777");
    desktop.key("Return");
    desktop.expect("one result", |screen| has_row(screen, 130) && !has_row(screen, 650));
    desktop.key("Down");
    desktop.expect("the message", |screen| ink(screen, 600..900, 100..140) > 100);
    desktop.key("Delete");
    desktop.expect("no result", |screen| !has_row(screen, 130));
    desktop.key("ctrl+z");
    desktop.expect("the result again", |screen| has_row(screen, 130) && ink(screen, 600..900, 100..140) > 100);
    desktop.xdotool("mousemove 900 600 click 1 key ctrl+a ctrl+c");
    poll(|| desktop.clipboard().ends_with("https://example.com/mail/77777").then_some(()))
        .expect("the text was not copied");

    desktop.key("ctrl+n");
    desktop.xdotool("search --sync --onlyvisible --name New.Message windowfocus --sync");
    desktop.type_text("rel");
    desktop.key("Return");
    desktop.xdotool("key ctrl+a ctrl+c");
    poll(|| (desktop.clipboard() == "Release Team <release@example.org>, ").then_some(()))
        .expect("nothing was completed");
    desktop.key("ctrl+Return");
    desktop.activate("Mail");
    desktop.key("ctrl+q");
    assert_eq!(app.exit_code(), Some(0));
}
