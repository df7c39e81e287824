//! The `controls` example under real clicks and keys. A headless twin gets the same input, and says where things are and
//! what the screen must show, pixel for pixel.

use std::io::Read;
use std::process::Stdio;
use std::rc::Rc;

use image::RgbImage;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Key, Modifiers, Size};

use super::desktop::{Desktop, Process, poll};
use super::sway::Sway;
use super::xvfb::Xvfb;
use crate::controls::form::Form;
use crate::support::*;

/// A compositor may draw the pointer into its screenshots, so it waits in a corner that is not compared.
const CORNER: f64 = 32.0;

pub(super) struct Twin {
    harness: Harness,
    pub(super) window: TestWindow,
    _form: Rc<Form>,
}

impl Twin {
    pub(super) fn new() -> Self {
        let harness = Harness::with_system_fonts();
        let form = Form::open(harness.app(), |_| {}).unwrap();
        Self { window: harness.window(&form.window), harness, _form: form }
    }

    #[track_caller]
    pub(super) fn expect_on(&self, desktop: &impl Desktop, what: &str) {
        // Long enough for the caret to stop blinking, and for no two clicks to make a double one.
        self.harness.advance(std::time::Duration::from_secs(20));
        let twin = self.window.screenshot();
        let mut places =
            (0..twin.size().height).flat_map(|y| (0..twin.size().width).map(move |x| (x, y))).collect::<Vec<_>>();
        places.retain(|&(x, y)| f64::from(x.max(y)) >= CORNER * self.window.scale_factor());
        let same = |screen: &RgbImage, (x, y)| screen.get_pixel(x, y).0 == twin.pixel(x, y).to_be_bytes()[1..];
        desktop.expect(what, |screen| places.iter().all(|&place| same(screen, place)));
    }

    fn click_on(&self, desktop: &mut impl Desktop, label: &str) {
        let (middle, scale) = (self.window.find(label).frame_in_window().center(), self.window.scale_factor());
        desktop.move_pointer((middle.x * scale) as u32, (middle.y * scale) as u32);
        desktop.click();
        desktop.move_pointer(1, 1);
        self.window.click(middle);
        self.window.move_pointer((1.0, 1.0));
    }
}

fn launch<D: Desktop>(desktop: &mut D, scale: u32) -> (Process, Twin) {
    let mut command = example("controls");
    desktop.connect(&mut command).env("WINIT_X11_SCALE_FACTOR", scale.to_string());
    let (app, twin) = (Process::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped())), Twin::new());
    desktop.expect("a window", |screen| screen.get_pixel(100, 5).0 == [255; 3]);
    desktop.move_pointer(1, 1);
    desktop.activate("Controls");
    desktop.resize("Controls", 600 * scale, 380 * scale);
    twin.window.resize(Size::new(600.0, 380.0), scale.into());
    twin.expect_on(desktop, "the resized form");
    (app, twin)
}

fn read(pipe: &mut Option<impl Read>) -> String {
    std::io::read_to_string(pipe.take().unwrap()).unwrap()
}

fn clicks_typing_the_clipboard_and_a_dialog_work<D: Desktop>() {
    let mut desktop = D::start();
    let (mut app, twin) = launch(&mut desktop, 1);
    twin.click_on(&mut desktop, "Name");
    twin.expect_on(&desktop, "the focused field");
    desktop.type_text("Ada L");
    twin.window.type_text("Ada L");
    twin.expect_on(&desktop, "the typed name");
    desktop.key("ctrl+a");
    desktop.key("ctrl+c");
    poll(|| (desktop.clipboard() == "Ada L").then_some(())).expect("the name was not copied");

    let _owner = desktop.copy("Zoë\nÅ");
    poll(|| (desktop.clipboard() == "Zoë\nÅ").then_some(())).expect("the other program did not copy");
    desktop.key("ctrl+v");
    desktop.key("Return");
    twin.window.key_with(Key::Character('a'), Modifiers::COMMAND);
    twin.window.type_text("Zoë Å\n");
    twin.expect_on(&desktop, "the pasted name");

    twin.click_on(&mut desktop, "Clear…");
    let (user, seen) = (twin.window.clone(), Rc::new(std::cell::OnceCell::new()));
    let see = seen.clone();
    twin.window.on_next_dialog(move |_| {
        see.set(user.find("Clear").frame_in_window().center()).unwrap();
        user.click_on("Clear");
    });
    twin.harness.settle();
    desktop.expect("the alert", |screen| screen.get_pixel(100, 5).0[0] < 200);
    desktop.move_pointer(seen.get().unwrap().x as u32, seen.get().unwrap().y as u32);
    desktop.click();
    desktop.move_pointer(1, 1);
    twin.window.move_pointer((1.0, 1.0));
    twin.expect_on(&desktop, "the cleared name");
    app.assert_falls_asleep();

    desktop.key("ctrl+q");
    assert_eq!(app.exit_code(), Some(0));
    assert_eq!((read(&mut app.0.stdout), read(&mut app.0.stderr)), ("Hello, Zoë Å\nCleared\n".into(), String::new()));
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn clicks_typing_the_clipboard_and_a_dialog_work_on_x11() {
    clicks_typing_the_clipboard_and_a_dialog_work::<Xvfb>();
}

#[test]
#[ignore = "needs sway, grim, wtype and wl-clipboard"]
fn clicks_typing_the_clipboard_and_a_dialog_work_on_wayland() {
    clicks_typing_the_clipboard_and_a_dialog_work::<Sway>();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn menus_and_toasts_work_by_keyboard_alone_on_x11() {
    let mut desktop = Xvfb::start();
    let (mut app, twin) = launch(&mut desktop, 1);
    let keys = |name: &str| match name {
        "alt+v" => (Key::Character('v'), Modifiers::ALT),
        "shift+F10" => (Key::Function(10), Modifiers::SHIFT),
        "Menu" => (Key::Menu, Modifiers::NONE),
        "Return" => (Key::Enter, Modifiers::NONE),
        "Tab" => (Key::Tab, Modifiers::NONE),
        "Down" => (Key::Down, Modifiers::NONE),
        "Right" => (Key::Right, Modifiers::NONE),
        letter => (Key::Character(letter.parse().unwrap()), Modifiers::NONE),
    };
    for strokes in ["alt+v l", "Return Tab Tab Tab Tab Tab Tab Down Menu s Right", "Down Return shift+F10 d"] {
        for name in strokes.split(' ') {
            desktop.key(name);
            twin.window.key_with(keys(name).0, keys(name).1);
            twin.harness.settle();
        }
        twin.expect_on(&desktop, strokes);
    }
    "Return Tab Return".split(' ').for_each(|name| desktop.key(name));
    app.assert_falls_asleep();
    desktop.key("ctrl+q");
    assert_eq!(app.exit_code(), Some(0));
    assert_eq!(read(&mut app.0.stdout), "Shared Mercury by Message\nDeleted Mercury\nRestored Mercury\n");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn scale_factor_2_works_on_x11() {
    let mut desktop = Xvfb::start();
    let (_app, twin) = launch(&mut desktop, 2);
    twin.click_on(&mut desktop, "Mute");
    twin.expect_on(&desktop, "the ticked box at scale 2 on X11");
}

#[test]
#[ignore = "needs sway, grim and wtype"]
fn the_scale_factor_changes_while_running_on_wayland() {
    let mut desktop = Sway::start();
    let (_app, twin) = launch(&mut desktop, 1);
    for scale in [2, 1] {
        desktop.swaymsg(&format!("output HEADLESS-1 scale {scale}"));
        desktop.resize("Controls", 600, 380);
        twin.window.resize(Size::new(600.0, 380.0), scale.into());
        twin.expect_on(&desktop, "the form at a new scale");
        twin.click_on(&mut desktop, "Mute");
        twin.expect_on(&desktop, "the box at a new scale");
    }
}

#[test]
#[ignore = "needs sway, grim and wtype"]
fn a_lost_compositor_ends_the_run_with_an_error_even_inside_a_dialog() {
    let mut desktop = Sway::start();
    let (mut app, twin) = launch(&mut desktop, 1);
    twin.click_on(&mut desktop, "Copy name");
    twin.click_on(&mut desktop, "Clear…");
    desktop.expect("the alert before the crash", |screen| screen.get_pixel(100, 5).0[0] < 200);
    desktop.crash();
    assert_eq!(app.exit_code(), Some(1));
    let errors = read(&mut app.0.stderr);
    assert!(errors.ends_with("controls: the connection to the display was lost\n"), "{errors}");
}

#[test]
#[ignore = "needs sway and grim"]
fn the_program_ends_when_its_last_window_closes() {
    let desktop = Sway::start();
    let mut app = desktop.launch(&mut example("hello"));
    desktop
        .expect("the greeting", |screen| screen.get_pixel(5, 5).0 == [255; 3] && ink(screen, 540..740, 350..400) > 200);
    desktop.swaymsg("kill");
    assert_eq!(app.exit_code(), Some(0));
}
