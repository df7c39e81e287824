//! An X server in memory, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use image::RgbImage;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};
use x11rb::rust_connection::RustConnection;

use super::desktop::{Desktop, NO_BUS, Process, SCREEN};
use crate::support::{finish, succeed};

pub(crate) struct Xvfb {
    display: String,
    pub(crate) connection: RustConnection,
    pub(crate) server: Process,
}

impl Xvfb {
    pub(crate) fn with_screen((width, height): (u32, u32)) -> Self {
        let screen = format!("{width}x{height}x24");
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-screen", "0", &screen, "-nolisten", "tcp", "-noreset", "-nocursor"]);
        let mut server = Process::spawn(command.stdout(Stdio::piped()).stderr(Stdio::null()));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().expect("Xvfb ended").unwrap();
        let display = format!(":{number}");
        Self { connection: RustConnection::connect(Some(&display)).unwrap().0, display, server }
    }

    pub(crate) fn xdotool(&self, arguments: &str) {
        succeed(self.connect(&mut Command::new("xdotool")).args(arguments.split(' ')));
    }
}

impl Desktop for Xvfb {
    fn start() -> Self {
        Self::with_screen(SCREEN)
    }

    fn connect<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1").envs([NO_BUS])
    }

    fn move_pointer(&mut self, x: u32, y: u32) {
        self.xdotool(&format!("mousemove {x} {y}"));
    }

    fn wheel(&mut self, notches: u32) {
        // winit counts both the press and the release of a synthetic wheel button.
        self.xdotool(&format!("click --repeat {} --delay 20 5", notches / 2));
    }

    fn click(&mut self) {
        self.xdotool("click 1");
    }

    fn activate(&mut self, title: &str) {
        self.xdotool(&format!("search --name {title} windowfocus --sync"));
    }

    fn type_text(&mut self, text: &str) {
        succeed(self.connect(&mut Command::new("xdotool")).args(["type", text]));
    }

    fn key(&mut self, key: &str) {
        self.xdotool(&format!("key {key}"));
    }

    fn resize(&mut self, title: &str, width: u32, height: u32) {
        self.xdotool(&format!("search --name {title} windowsize {width} {height}"));
    }

    fn clipboard(&self) -> String {
        String::from_utf8(
            finish(self.connect(&mut Command::new("xclip")).args(["-o", "-selection", "clipboard"])).stdout,
        )
        .unwrap()
    }

    fn copy(&self, text: &str) -> Process {
        Process::feed(self.connect(&mut Command::new("xclip")).args(["-quiet", "-selection", "clipboard"]), text)
    }

    fn screenshot(&self) -> RgbImage {
        let (root, (width, height)) = (self.connection.setup().roots[0].root, SCREEN);
        let request = self.connection.get_image(ImageFormat::Z_PIXMAP, root, 0, 0, width as u16, height as u16, !0);
        let mut bytes = request.unwrap().reply().unwrap().data;
        // From BGRX to RGB, in place.
        for pixel in 0..bytes.len() / 4 {
            let (blue, green, red) = (bytes[4 * pixel], bytes[4 * pixel + 1], bytes[4 * pixel + 2]);
            (bytes[3 * pixel], bytes[3 * pixel + 1], bytes[3 * pixel + 2]) = (red, green, blue);
        }
        bytes.truncate((3 * width * height) as usize);
        RgbImage::from_raw(width, height, bytes).unwrap()
    }
}

impl Drop for Xvfb {
    /// Only a server that is asked to end removes its socket.
    fn drop(&mut self) {
        let pid = rustix::process::Pid::from_child(&self.server.0);
        if rustix::process::kill_process(pid, rustix::process::Signal::TERM).is_ok() {
            self.server.0.wait().ok();
        }
    }
}
