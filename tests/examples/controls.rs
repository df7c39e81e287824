//! The `controls` example without a display.

#[path = "../../examples/controls/basics.rs"]
mod basics;
#[path = "../../examples/controls/choices.rs"]
mod choices;
#[path = "../../examples/controls/floating.rs"]
mod floating;
#[path = "../../examples/controls/form.rs"]
pub(crate) mod form;
#[path = "../../examples/controls/parts.rs"]
mod parts;
#[path = "../../examples/controls/touching.rs"]
mod touching;
#[path = "../../examples/controls/writing.rs"]
mod writing;

use rondo_ui::testing::Harness;

#[test]
fn its_dialogs_windows_and_clipboard_work_and_nothing_leaks() {
    let harness = Harness::new();
    let form = form::Form::open(harness.app(), |_| {}).unwrap();
    let window = harness.window(&form.window);
    window.click_on("Name");
    window.type_text("Ada");
    window.click_on("Copy name");
    window.click_on("New window");
    window.click_on("Rename…");
    harness.settle();
    window.type_text("Desk\n");
    harness.settle();
    assert_eq!((window.title(), harness.app().clipboard().text().unwrap()), ("Desk".into(), "Ada".into()));

    window.on_next_dialog(|user| user.click_on("Close"));
    window.request_close();
    harness.settle();
    assert_eq!(harness.app().windows().iter().map(|window| window.title()).collect::<Vec<_>>(), ["Note"]);
    drop(form);
    assert_eq!(harness.leaked_views(), []);
}
