//! A private D-Bus session bus, on which a test plays the desktop's services.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use tempfile::TempDir;
use zbus::connection::Builder;

use super::desktop::{Desktop, Process};

pub(crate) struct SessionBus {
    pub(crate) address: String,
    _daemon: Process,
    _folder: TempDir,
}

impl SessionBus {
    pub(crate) fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (config, socket) = (folder.path().join("bus.conf"), folder.path().join("bus"));
        let policy = r#"<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>"#;
        let text = format!("<busconfig><listen>unix:path={}</listen>{policy}</busconfig>", socket.display());
        std::fs::write(&config, text).unwrap();
        let mut command = Command::new("dbus-daemon");
        command.arg("--print-address").arg("--config-file").arg(config).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut daemon = Process::spawn(&mut command);
        let address = BufReader::new(daemon.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { address, _daemon: daemon, _folder: folder }
    }

    pub(crate) fn client(&self) -> Builder<'static> {
        Builder::address(&*self.address).unwrap()
    }

    pub(crate) fn launch(&self, desktop: &impl Desktop, mut app: Command) -> Process {
        desktop.connect(&mut app).env("DBUS_SESSION_BUS_ADDRESS", &self.address).env_remove("AT_SPI_BUS_ADDRESS");
        Process::spawn(&mut app)
    }
}
