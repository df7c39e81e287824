//! An X server in memory, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use image::RgbImage;
use x11rb::connection::Connection;
use x11rb::image::{Image, PixelLayout};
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
    pub(crate) fn with_screen(size: (u32, u32)) -> Self {
        Self::with(size, 24, &[])
    }

    pub(crate) fn with((width, height): (u32, u32), depth: u8, options: &[&str]) -> Self {
        let screen = format!("{width}x{height}x{depth}");
        let mut command = Command::new("Xvfb");
        command.args(options);
        command.args(["-displayfd", "1", "-screen", "0", &screen, "-nolisten", "tcp", "-noreset", "-nocursor"]);
        let mut server = Process::spawn(command.stdout(Stdio::piped()).stderr(Stdio::null()));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().expect("Xvfb ended").unwrap();
        let display = format!(":{number}");
        Self { connection: RustConnection::connect(Some(&display)).unwrap().0, display, server }
    }

    pub(crate) fn socket(&self) -> String {
        format!("/tmp/.X11-unix/X{}", &self.display[1..])
    }

    pub(crate) fn xdotool(&self, arguments: &str) {
        succeed(self.connect(&mut Command::new("xdotool")).args(arguments.split(' ')));
    }

    fn read(&self, selection: &str) -> String {
        String::from_utf8(finish(self.connect(&mut Command::new("xclip")).args(["-o", "-selection", selection])).stdout)
            .unwrap()
    }

    fn own(&self, selection: &str, text: &str) -> Process {
        Process::feed(self.connect(&mut Command::new("xclip")).args(["-quiet", "-selection", selection]), text)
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
        self.xdotool(&format!("click --repeat {notches} --delay 10 5"));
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
        self.read("clipboard")
    }

    fn copy(&self, text: &str) -> Process {
        self.own("clipboard", text)
    }

    fn primary_selection(&self) -> String {
        self.read("primary")
    }

    fn select(&self, text: &str) -> Process {
        self.own("primary", text)
    }

    fn middle_click(&mut self) {
        self.xdotool("click 2");
    }

    fn screenshot(&self) -> RgbImage {
        let screen = &self.connection.setup().roots[0];
        let (root, width, height) =
            (screen.root, u32::from(screen.width_in_pixels), u32::from(screen.height_in_pixels));
        if screen.root_depth != 24 {
            let (image, visual) = Image::get(&self.connection, root, 0, 0, width as u16, height as u16).unwrap();
            let mut visuals = screen.allowed_depths.iter().flat_map(|depth| &depth.visuals);
            let layout =
                PixelLayout::from_visual_type(*visuals.find(|each| each.visual_id == visual).unwrap()).unwrap();
            let color = |x, y| <[u16; 3]>::from(layout.decode(image.get_pixel(x as u16, y as u16)));
            return RgbImage::from_fn(width, height, |x, y| color(x, y).map(|level| (level >> 8) as u8).into());
        }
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
