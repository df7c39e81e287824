//! A Wayland compositor with no output device, driven through a virtual pointer.

use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use image::RgbImage;
use tempfile::TempDir;
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_pointer::{Axis, AxisSource, ButtonState};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::{Connection, Dispatch, EventQueue, QueueHandle, delegate_noop};
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_manager_v1::ZwlrVirtualPointerManagerV1;
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_v1::ZwlrVirtualPointerV1;

use super::desktop::{Desktop, NO_BUS, Process, SCREEN, poll};
use crate::support::{finish, succeed};

const SOCKET: &str = "wayland-1";
const LEFT_BUTTON: u32 = 0x110;
const MIDDLE_BUTTON: u32 = 0x112;
const NOBODY: u32 = 65534;

pub(crate) struct Sway {
    pointer: ZwlrVirtualPointerV1,
    queue: EventQueue<Client>,
    /// Without one that stays, the seat would lose its keyboard, and windows their focus, after each key.
    keyboard: Option<Process>,
    pub(crate) compositor: Process,
    runtime_dir: TempDir,
}

struct Client;

delegate_noop!(Client: ZwlrVirtualPointerManagerV1);
delegate_noop!(Client: ZwlrVirtualPointerV1);

impl Dispatch<WlRegistry, GlobalListContents> for Client {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

impl Sway {
    pub(crate) fn swaymsg(&self, command: &str) {
        let files = std::fs::read_dir(self.runtime_dir.path()).unwrap().map(|file| file.unwrap().path());
        let socket = { files }.find(|file| file.extension().is_some_and(|extension| extension == "sock")).unwrap();
        succeed(Command::new("swaymsg").arg("-s").arg(socket).arg(command));
    }

    pub(crate) fn crash(&mut self) {
        self.compositor.0.kill().unwrap();
    }

    fn wtype(&self, arguments: &[&str]) {
        succeed(self.connect(&mut Command::new("wtype")).args(arguments));
    }

    fn click_with(&mut self, button: u32) {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.pointer.button(0, button, state);
            self.end_pointer_frame();
        }
    }

    fn read(&self, options: &[&str]) -> String {
        String::from_utf8(finish(self.connect(&mut Command::new("wl-paste")).arg("--no-newline").args(options)).stdout)
            .unwrap()
    }

    fn own(&self, options: &[&str], text: &str) -> Process {
        Process::feed(
            self.connect(&mut Command::new("wl-copy")).args(["--foreground", "--type", "text/plain"]).args(options),
            text,
        )
    }

    fn end_pointer_frame(&mut self) {
        self.pointer.frame();
        self.queue.roundtrip(&mut Client).unwrap();
    }
}

impl Desktop for Sway {
    fn start() -> Self {
        let runtime_dir = tempfile::tempdir().unwrap();
        let (folder, (width, height)) = (runtime_dir.path(), SCREEN);
        let config = format!(
            "output HEADLESS-1 resolution {width}x{height}\ndefault_border none\ndefault_floating_border none\nxwayland disable\n"
        );
        std::fs::write(folder.join("config"), config).unwrap();
        let mut command = Command::new("sway");
        command.arg("-c").arg(folder.join("config")).stderr(Stdio::null());
        command
            .env_clear()
            .env("PATH", "/usr/local/bin:/usr/bin:/bin")
            .env("HOME", folder)
            .env("XDG_RUNTIME_DIR", folder);
        command.envs([("WLR_BACKENDS", "headless"), ("WLR_RENDERER", "pixman"), ("WLR_LIBINPUT_NO_DEVICES", "1")]);
        // sway refuses to run as root.
        if rustix::process::geteuid().is_root() {
            std::os::unix::fs::chown(folder, Some(NOBODY), Some(NOBODY)).unwrap();
            command.uid(NOBODY).gid(NOBODY).current_dir(folder);
        }
        let compositor = Process::spawn(&mut command);

        let socket = poll(|| UnixStream::connect(folder.join(SOCKET)).ok()).expect("sway did not start");
        let (globals, mut queue) = registry_queue_init(&Connection::from_socket(socket).unwrap()).unwrap();
        let manager: ZwlrVirtualPointerManagerV1 = globals.bind(&queue.handle(), 1..=1, ()).unwrap();
        let pointer = manager.create_virtual_pointer(None, &queue.handle(), ());
        queue.roundtrip(&mut Client).unwrap();
        Self { pointer, queue, keyboard: None, compositor, runtime_dir }
    }

    fn connect<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("XDG_RUNTIME_DIR", self.runtime_dir.path()).env("WAYLAND_DISPLAY", SOCKET).envs([NO_BUS])
    }

    fn move_pointer(&mut self, x: u32, y: u32) {
        self.pointer.motion_absolute(0, x, y, SCREEN.0, SCREEN.1);
        self.end_pointer_frame();
    }

    fn wheel(&mut self, notches: u32) {
        for _ in 0..notches {
            self.pointer.axis_discrete(0, Axis::VerticalScroll, 15.0, 1);
            self.pointer.axis_source(AxisSource::Wheel);
            self.end_pointer_frame();
        }
    }

    fn click(&mut self) {
        self.click_with(LEFT_BUTTON);
    }

    fn middle_click(&mut self) {
        self.click_with(MIDDLE_BUTTON);
    }

    fn activate(&mut self, title: &str) {
        self.keyboard = Some(Process::spawn(self.connect(&mut Command::new("wtype")).args(["-s", "600000"])));
        self.swaymsg(&format!("[title={title}] focus"));
    }

    fn type_text(&mut self, text: &str) {
        self.wtype(&[text]);
    }

    fn key(&mut self, key: &str) {
        match key.split_once('+') {
            // The keyboard must outlast what the key does with the clipboard.
            Some((held, key)) => self.wtype(&["-M", held, "-k", key, "-m", held, "-s", "300"]),
            None => self.wtype(&["-k", key]),
        }
    }

    fn resize(&mut self, title: &str, width: u32, height: u32) {
        self.swaymsg(&format!("[title={title}] floating enable, resize set {width} {height}, move position 0 0"));
    }

    fn clipboard(&self) -> String {
        self.read(&[])
    }

    fn copy(&self, text: &str) -> Process {
        self.own(&[], text)
    }

    fn primary_selection(&self) -> String {
        self.read(&["--primary"])
    }

    fn select(&self, text: &str) -> Process {
        self.own(&["--primary"], text)
    }

    fn screenshot(&self) -> RgbImage {
        let png = succeed(self.connect(&mut Command::new("grim")).args(["-l", "0", "-"])).stdout;
        image::load_from_memory(&png).unwrap().into_rgb8()
    }
}
