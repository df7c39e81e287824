//! An app under test, spoken to in lines.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::desktop::{Process, poll};
use crate::support::example;

const PATIENCE: Duration = Duration::from_secs(30);

/// An example's program: built once, or taken from the folder that `RONDO_EXAMPLES` names.
pub(crate) fn example_path(name: &str) -> PathBuf {
    static BUILT: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
    if let Some(folder) = std::env::var_os("RONDO_EXAMPLES") {
        return PathBuf::from(folder).join(name);
    }
    BUILT.lock().unwrap().entry(name.into()).or_insert_with(|| example(name).get_program().into()).clone()
}

pub(crate) struct Probe {
    pub(crate) process: Process,
    lines: Receiver<String>,
}

impl Probe {
    pub(crate) fn spawn(command: &mut Command) -> Self {
        let mut process = Process::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let (output, (sender, lines)) = (BufReader::new(process.0.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { process, lines }
    }

    #[track_caller]
    pub(crate) fn send(&self, line: &str) {
        writeln!(self.process.0.stdin.as_ref().unwrap(), "{line}").expect("the app has ended");
    }

    #[track_caller]
    pub(crate) fn next_line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("the app said nothing")
    }

    #[track_caller]
    pub(crate) fn ask(&self, line: &str) -> String {
        self.send(line);
        self.next_line()
    }

    /// Reads up to and including this line.
    #[track_caller]
    pub(crate) fn await_line(&self, expected: &str) {
        let mut others = Vec::new();
        while let Ok(line) = self.lines.recv_timeout(PATIENCE) {
            if line == expected {
                return;
            }
            others.push(line);
        }
        panic!("the app never said {expected:?}, only {others:?}");
    }

    /// Asks until the answer is `expected`, since input takes a while to pass through the desktop's parts.
    #[track_caller]
    pub(crate) fn await_answer(&self, question: &str, expected: &str) {
        if poll(|| (self.ask(question) == expected).then_some(())).is_none() {
            assert_eq!(self.ask(question), expected, "the answer to {question:?}");
        }
    }
}
