//! Replays traces recorded from CFRunLoop. `FORMAT.md` describes the files and `SEMANTICS.md` the rules behind them.
//!
//! `RONDO_SCENARIOS` names another folder of scenarios to replay.

mod faults;
mod interpreter;
mod scenario;

use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use scenario::Scenario;

/// Plays the scenario on a thread of its own, for a fresh loop, and describes the first difference from its trace.
fn check(text: &str) -> Result<(), String> {
    let scenario = Scenario::parse(text)?;
    let expected = scenario.trace.clone();
    let actual = thread::spawn(|| interpreter::play(scenario)).join().map_err(|_| "it panicked")?;
    match (0..expected.len().max(actual.len())).find(|&line| expected.get(line) != actual.get(line)) {
        None => Ok(()),
        Some(line) => {
            let show = |trace: &[String]| trace.get(line).map_or("the end".into(), |text| format!("`{text}`"));
            Err(format!("line {} of the trace should be {}, but is {}", line + 1, show(&expected), show(&actual)))
        }
    }
}

#[test]
fn recorded_scenarios_match() {
    let bundled = || Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance/cases");
    let folder = env::var_os("RONDO_SCENARIOS").map_or_else(bundled, PathBuf::from);
    let entries = fs::read_dir(&folder).unwrap_or_else(|error| panic!("cannot read {}: {error}", folder.display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("a readable folder entry").path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "scenario"));
    paths.sort();
    assert!(!paths.is_empty(), "{} holds no .scenario file", folder.display());

    let mut matching = 0;
    for path in &paths {
        match fs::read_to_string(path).map_err(|error| error.to_string()).and_then(|text| check(&text)) {
            Ok(()) => matching += 1,
            Err(difference) => println!("{}: {difference}", path.display()),
        }
    }
    println!("{matching} of {} scenarios match", paths.len());
    assert_eq!(matching, paths.len());
}

#[test]
fn a_wrong_trace_or_program_does_not_match() {
    assert_eq!(check("print a\n---\nprint a"), Ok(()));
    for wrong in ["print a\n---\nprint b", "print a\n---", "---\nprint a", "jump\n---", "print a"] {
        assert!(check(wrong).is_err(), "{wrong:?} matched");
    }
}
