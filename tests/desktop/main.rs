//! Rondo among the real parts of a Linux desktop. Each test starts the parts that it needs on a display and a session
//! bus of its own, and is ignored unless asked for: `just test-desktop`.

#![cfg(target_os = "linux")]

#[expect(dead_code, reason = "shared with the tests of the examples")]
#[path = "../examples/windows/desktop.rs"]
mod desktop;
#[expect(dead_code, reason = "shared with the tests of the examples")]
#[path = "../examples/support.rs"]
mod support;
#[expect(dead_code, reason = "shared with the tests of the examples")]
#[path = "../examples/windows/sway.rs"]
mod sway;
#[expect(dead_code, reason = "shared with the tests of the examples")]
#[path = "../examples/windows/xvfb.rs"]
mod xvfb;

mod form;
mod running;
mod session;

mod input_methods;
mod layouts;
mod mutter;
mod orca;
mod services;
mod settings;
mod wheel;
mod windows;
