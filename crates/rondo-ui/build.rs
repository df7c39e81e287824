//! Short names for the combinations of target and features that `src/platform/winit` is compiled for.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    cfg_aliases::cfg_aliases! {
        // Linux and the BSDs.
        freedesktop: { all(unix, not(target_vendor = "apple")) },
        x11: { all(freedesktop, feature = "x11") },
        wayland: { all(freedesktop, feature = "wayland") },
        dbus: { all(freedesktop, feature = "dbus") },
        fcitx: { all(x11, dbus) },
    }
    if is_set("CARGO_CFG_UNIX")
        && std::env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor != "apple")
        && !is_set("CARGO_FEATURE_X11")
        && !is_set("CARGO_FEATURE_WAYLAND")
    {
        println!("cargo::error=rondo-ui needs a window system: turn on its feature `x11`, `wayland`, or both");
    }
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some()
}
