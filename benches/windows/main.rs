//! What Rondo costs in real windows, on X11 and on Wayland. It starts its own Xvfb and sway, as the tests do.

#[cfg(target_os = "linux")]
mod linux;

#[cfg(target_os = "linux")]
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/examples"]
mod examples {
    pub(crate) mod support;
    pub(crate) mod windows {
        pub(crate) mod desktop;
        pub(crate) mod sway;
        pub(crate) mod xvfb;
    }
}

#[cfg(target_os = "linux")]
use {examples::support, linux::main};

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("the benchmark of real windows needs Linux");
}
