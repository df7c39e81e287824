//! Starting the display servers, and running each case under them.

mod frames;
mod gallery;
mod posts;
mod samples;

use std::process::Command;

use clap::{Parser, ValueEnum};

use self::frames::{Scene, Screen};
use crate::examples::windows::desktop::{Desktop, Process, SCREEN};
use crate::examples::windows::sway::Sway;
use crate::examples::windows::xvfb::Xvfb;
use crate::support::succeed;

/// A process can have only one event loop, so each case runs in a copy of this program.
#[derive(Parser)]
struct Options {
    /// Run only this group
    group: Option<Group>,
    #[arg(long, hide = true)]
    bench: bool,
    #[arg(long, hide = true)]
    scene: Option<Scene>,
    #[arg(long, hide = true)]
    screen: Option<Screen>,
    #[arg(long, hide = true)]
    server: Option<u32>,
    #[arg(long, hide = true)]
    receiver: Option<posts::Receiver>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Group {
    Frames,
    Posts,
    Gallery,
}

pub(crate) fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    if let (Some(scene), Some(screen), Some(server)) = (options.scene, options.screen, options.server) {
        return frames::measure(scene, screen, server);
    }
    if let Some(receiver) = options.receiver {
        return posts::measure(receiver);
    }
    let wants = |group| options.group.is_none_or(|wanted| wanted == group);
    if wants(Group::Frames) {
        for (screen, (width, height), scale) in [(Screen::Laptop, SCREEN, 1), (Screen::FourK, (3840, 2160), 2)] {
            let xvfb = Xvfb::with_screen((width, height));
            scenes("X11", &xvfb, &xvfb.server, screen);
            let sway = Sway::start();
            sway.swaymsg(&format!("output * resolution {width}x{height} scale {scale}"));
            // A tiled window could not choose its size.
            sway.swaymsg("for_window [title=.*] floating enable");
            scenes("Wayland", &sway, &sway.compositor, screen);
        }
    }
    if wants(Group::Posts) {
        receivers("X11", &Xvfb::start());
        receivers("Wayland", &Sway::start());
    }
    if wants(Group::Gallery) {
        gallery::measure();
    }
    Ok(())
}

fn scenes(title: &str, desktop: &impl Desktop, server: &Process, screen: Screen) {
    frames::print_heading(&format!("{title}, {screen:?}"));
    for scene in Scene::value_variants() {
        let server = server.0.id().to_string();
        let mut copy = copy_for(desktop, &["--scene", &name(scene), "--screen", &name(&screen), "--server", &server]);
        run(copy.env("WINIT_X11_SCALE_FACTOR", if screen == Screen::FourK { "2" } else { "1" }));
    }
}

fn receivers(title: &str, desktop: &impl Desktop) {
    posts::print_heading(title);
    for receiver in posts::Receiver::value_variants() {
        run(&mut copy_for(desktop, &["--receiver", &name(receiver)]));
    }
}

fn name(case: &impl ValueEnum) -> String {
    case.to_possible_value().unwrap().get_name().to_owned()
}

fn copy_for(desktop: &impl Desktop, arguments: &[&str]) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env_remove("WAYLAND_DISPLAY").args(arguments);
    desktop.connect(&mut command);
    command
}

fn run(command: &mut Command) {
    print!("{}", String::from_utf8_lossy(&succeed(command).stdout));
}
