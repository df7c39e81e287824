//! The app that the tests of the desktop drive. Its first argument names a scene, which takes commands as lines of
//! input and prints what happens to it.

mod keys;
mod look;
mod windows;

use rondo_loop::{RunLoop, unblock};
use rondo_ui::Error;

fn main() -> Result<(), Error> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (scene, arguments) = arguments.split_first().expect("name a scene");
    match scene.as_str() {
        "keys" => keys::run(arguments),
        "windows" => windows::run(arguments),
        "connect" => windows::connect(),
        "look" => look::run(),
        _ => panic!("there is no scene {scene:?}"),
    }
}

/// Calls `obey` on this thread with each line of input.
fn on_command(mut obey: impl FnMut(&str) + 'static) {
    let listen = async move {
        while let Ok(Some(Ok(line))) = unblock(|| std::io::stdin().lines().next()).await {
            obey(&line);
        }
    };
    RunLoop::current().spawn(listen).detach();
}
