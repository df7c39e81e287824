//! What the tests need of a display server.

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use image::RgbImage;

pub(crate) const SCREEN: (u32, u32) = (1280, 800);
/// An address with no bus, so that the tests do not follow the appearance of the desktop that they run on.
pub(crate) const NO_BUS: (&str, &str) = ("DBUS_SESSION_BUS_ADDRESS", "disabled:");
const PATIENCE: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(20);

/// A private display server whose screen is [`SCREEN`], and that puts a window at its top left corner.
pub(crate) trait Desktop {
    fn start() -> Self;
    /// Points `command` at this server.
    fn connect<'a>(&self, command: &'a mut Command) -> &'a mut Command;
    fn move_pointer(&mut self, x: u32, y: u32);
    /// Turns the wheel down.
    fn wheel(&mut self, notches: u32);
    fn click(&mut self);
    /// Gives the keyboard to the window with this title.
    fn activate(&mut self, title: &str);
    fn type_text(&mut self, text: &str);
    /// Presses a key, named as in X11, with or without `ctrl+` or `shift+` before it.
    fn key(&mut self, key: &str);
    fn resize(&mut self, title: &str, width: u32, height: u32);
    /// What another program would paste.
    fn clipboard(&self) -> String;
    /// Copies as another program.
    fn copy(&self, text: &str) -> Process;
    /// What a middle click in another program would paste.
    fn primary_selection(&self) -> String;
    /// Selects text in another program.
    fn select(&self, text: &str) -> Process;
    fn middle_click(&mut self);
    fn screenshot(&self) -> RgbImage;

    fn launch(&self, command: &mut Command) -> Process {
        Process::spawn(self.connect(command))
    }

    /// Waits until the screen is as `expected` says.
    #[track_caller]
    fn expect(&self, what: &str, expected: impl Fn(&RgbImage) -> bool) {
        if poll(|| expected(&self.screenshot()).then_some(())).is_none() {
            let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{what}.png"));
            self.screenshot().save(&file).unwrap();
            panic!("the screen never showed {what}; see {}", file.display());
        }
    }
}

/// Another process has its own clock, so these tests can only look again until it has done its part.
pub(crate) fn poll<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        if let Some(found) = look() {
            return Some(found);
        }
        std::thread::sleep(POLL);
    }
    None
}

/// A child that ends with the test.
pub(crate) struct Process(pub(crate) Child);

impl Process {
    pub(crate) fn spawn(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("cannot start {:?}: {error}", command.get_program())))
    }

    /// Starts `command` with `input` on its standard input.
    pub(crate) fn feed(command: &mut Command, input: &str) -> Self {
        let mut process = Self::spawn(command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()));
        process.0.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        process
    }

    /// Waits for the process to end by itself.
    pub(crate) fn exit_code(&mut self) -> Option<i32> {
        poll(|| self.0.try_wait().unwrap()).expect("the process did not end").code()
    }

    /// Waits for two seconds in which none of the process's threads runs at all.
    pub(crate) fn assert_falls_asleep(&self) {
        let slept = poll(|| {
            let before = self.context_switches();
            std::thread::sleep(Duration::from_secs(2));
            (self.context_switches() == before).then_some(())
        });
        assert!(slept.is_some(), "the process keeps waking up");
    }

    fn context_switches(&self) -> Vec<String> {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.0.id())).unwrap();
        let statuses = threads.filter_map(|thread| std::fs::read_to_string(thread.unwrap().path().join("status")).ok());
        let statuses: String = statuses.collect();
        assert!(!statuses.contains("zombie"), "the process has ended");
        // A thread that spins need not be switched out, so its state counts too.
        let running = statuses.contains("(running)").then(|| format!("{:?}", Instant::now()));
        statuses.lines().filter(|line| line.contains("ctxt_switches")).map(String::from).chain(running).collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
