//! Running a test again in a child process, since the proxy variables belong to a whole process.

use std::process::{Command, Stdio};
use std::{env, thread};

fn proxy_variables() -> impl Iterator<Item = String> {
    let names = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"];
    names.into_iter().flat_map(|name| [name.to_owned(), name.to_uppercase()])
}

/// The command that runs only the calling test, with no proxy variables.
pub(crate) fn this_test() -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([thread::current().name().unwrap(), "--exact", "--nocapture"]).stdout(Stdio::piped());
    for name in proxy_variables() {
        command.env_remove(name);
    }
    command
}

/// Where a proxy is configured, runs the calling test in a process without one, and returns true.
pub(crate) fn passed_without_proxies() -> bool {
    let has_proxy = proxy_variables().any(|name| env::var_os(name).is_some());
    if has_proxy {
        let output = this_test().output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
    }
    has_proxy
}
