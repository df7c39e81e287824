//! The menu bar that winit gives a macOS app.

use objc2::MainThreadMarker;
use objc2_app_kit::NSApplication;

/// That item ends the process at once. Without it, Cmd+Q reaches the window as a key.
pub(super) fn remove_quit_item() {
    let bar = MainThreadMarker::new().and_then(|main| NSApplication::sharedApplication(main).mainMenu());
    let Some(menu) = bar.filter(|bar| bar.numberOfItems() > 0).and_then(|bar| bar.itemAtIndex(0)?.submenu()) else {
        return;
    };
    for index in (0..menu.numberOfItems()).rev() {
        if menu.itemAtIndex(index).is_some_and(|item| item.keyEquivalent().to_string() == "q") {
            menu.removeItemAtIndex(index);
        }
    }
}
