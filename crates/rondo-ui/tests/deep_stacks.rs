//! This test has a process of its own, because a new thread may be handed the larger stack of one that has ended.

use rondo_ui::testing::Harness;
use rondo_ui::{Label, MAX_DEPTH, Size, Stack, View};

#[test]
fn stacks_nest_to_the_greatest_depth_on_the_main_thread_of_windows() {
    std::thread::Builder::new().stack_size(1 << 20).spawn(nest_stacks).unwrap().join().unwrap();
}

fn nest_stacks() {
    let (harness, label) = (Harness::new(), Label::new("Some words that have to wrap. ".repeat(9)).wrapping());
    let wrap = |inner: View, level| {
        (*if level % 2 == 0 { Stack::row() } else { Stack::column() }.padding(0.5).with(inner)).clone()
    };
    let window = harness.show((0..MAX_DEPTH - 2).fold((*label).clone(), wrap), Size::new(1400.0, 1200.0));
    label.set_text("Short");
    harness.settle();
    assert_eq!(window.find("Short").bounds().height, label.size_that_fits(None).height);
}
