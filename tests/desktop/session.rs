//! A desktop session that shares nothing with the one that the tests run in.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::desktop::{Desktop, Process, poll};
use crate::running::{Probe, example_path};
use crate::support::{finish, succeed};
use crate::xvfb::Xvfb;

/// Everything is allowed, and nothing is started on demand, so a test meets only the parts that it starts.
const BUS_POLICY: &str =
    r#"<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>"#;
const LOG: &str = "parts.log";

/// A home folder, an X server and a session bus, with the programs that have been started on them.
pub(crate) struct Session {
    parts: Vec<Process>,
    environment: BTreeMap<&'static str, OsString>,
    pub(crate) x: Xvfb,
    home: TempDir,
}

impl Session {
    pub(crate) fn start() -> Self {
        let (x, home) = (Xvfb::start(), tempfile::tempdir().unwrap());
        let runtime = home.path().join("run");
        fs::DirBuilder::new().mode(0o700).create(&runtime).unwrap();
        let mut session = Self { parts: Vec::new(), environment: BTreeMap::new(), x, home };
        let address = session.bus_address();
        session.set_env("PATH", std::env::var_os("PATH").unwrap_or_default());
        session.set_env("LANG", "C.UTF-8");
        session.set_env("HOME", session.home().to_owned());
        session.set_env("XDG_RUNTIME_DIR", runtime);
        session.set_env("DBUS_SESSION_BUS_ADDRESS", &address);
        session.set_env("DBUS_SYSTEM_BUS_ADDRESS", &address);

        let config = format!("<busconfig><type>session</type><listen>{address}</listen>{BUS_POLICY}</busconfig>");
        session.write("bus.conf", &config);
        session.spawn(session.command("dbus-daemon").arg("--config-file").arg(session.home().join("bus.conf")));
        session.await_bus_name("org.freedesktop.DBus");
        session
    }

    pub(crate) fn with_window_manager(program: &str) -> Self {
        let mut session = Self::start();
        session.spawn(&mut session.command(program));
        // Openbox names itself before it listens, and can overlook a window that opens in between.
        let obeys = || {
            finish(session.command("wmctrl").args(["-n", "3"]));
            String::from_utf8(finish(session.command("wmctrl").arg("-d")).stdout).unwrap().lines().count() == 3
        };
        poll(|| obeys().then_some(())).unwrap_or_else(|| panic!("{program} did not start"));
        session
    }

    pub(crate) fn home(&self) -> &Path {
        self.home.path()
    }

    pub(crate) fn bus_address(&self) -> String {
        format!("unix:path={}", self.home().join("bus").display())
    }

    /// Sets a variable for the programs that start from now on.
    pub(crate) fn set_env(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.environment.insert(name, value.into());
    }

    /// Writes a file below the home folder.
    pub(crate) fn write(&self, path: &str, text: &str) {
        let path = self.home().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        self.x.connect(command.env_clear()).envs(&self.environment);
        command
    }

    /// Starts a part of the desktop, which lasts as long as the session. What it prints is shown if the test fails.
    pub(crate) fn spawn(&mut self, command: &mut Command) -> Pid {
        let log = File::options().create(true).append(true).open(self.home().join(LOG)).unwrap();
        self.parts.push(Process::spawn(command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log)));
        Pid::from_child(&self.parts[self.parts.len() - 1].0)
    }

    /// What a program that must succeed prints.
    #[track_caller]
    pub(crate) fn output(&self, program: &str, arguments: &[&str]) -> String {
        String::from_utf8(succeed(self.command(program).args(arguments)).stdout).unwrap()
    }

    #[track_caller]
    pub(crate) fn await_bus_name(&self, name: &str) {
        let question = ["--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames"];
        let names = || String::from_utf8(finish(self.command("dbus-send").args(question)).stdout).unwrap();
        let owned = poll(|| names().contains(&format!("\"{name}\"")).then_some(()));
        assert!(owned.is_some(), "{name} never came onto the bus");
    }

    pub(crate) fn example(&self, name: &str, arguments: &[&str]) -> Probe {
        Probe::spawn(self.command(example_path(name)).args(arguments))
    }

    /// Starts the probe app. The first argument names its scene.
    pub(crate) fn probe(&self, arguments: &[&str]) -> Probe {
        self.example("desktop_probe", arguments)
    }

    /// Waits for a window with this title to be on the screen, and gives its X11 id.
    #[track_caller]
    pub(crate) fn window(&self, title: &str) -> u32 {
        let search = ["search", "--onlyvisible", "--name", &format!("^{title}$")];
        let found = || String::from_utf8(finish(self.command("xdotool").args(search)).stdout).unwrap();
        poll(|| found().lines().last()?.parse().ok()).expect("the window never showed")
    }

    /// Waits until the window manager has no window with this title.
    #[track_caller]
    pub(crate) fn await_no_window(&self, title: &str) {
        let windows = || String::from_utf8(finish(self.command("wmctrl").arg("-l")).stdout).unwrap();
        poll(|| (!windows().contains(title)).then_some(())).expect("the window stayed");
    }

    /// Has the window manager raise a window and give it the keyboard.
    pub(crate) fn activate(&self, window: u32) {
        self.x.xdotool(&format!("windowactivate --sync {window}"));
    }

    /// Clicks at a point of a window, at the pace of a hand.
    pub(crate) fn click(&self, window: u32, x: u32, y: u32) {
        self.x.xdotool(&format!("mousemove --window {window} {x} {y} sleep 0.05 mousedown 1 sleep 0.1 mouseup 1"));
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The desktop's parts said:\n{}", fs::read_to_string(self.home().join(LOG)).unwrap_or_default());
        }
        // A part that is asked to end takes its own children with it.
        while let Some(mut part) = self.parts.pop() {
            if kill_process(Pid::from_child(&part.0), Signal::TERM).is_ok() {
                poll(|| part.0.try_wait().ok()?);
            }
        }
    }
}
