//! What outlines cost, headless, with presenting included.

#[path = "support/scale.rs"]
mod scale;
mod support;

use rondo_ui::testing::Harness;
use rondo_ui::{Animation, Children, Label, OutlineView, RowAlignment, Size};

use crate::scale::compare_scales;
use crate::support::frame_time;

type Numbers = OutlineView<usize, Label>;

fn outline<R: Into<Children<usize>>>(
    children: impl Fn(Option<usize>) -> R + 'static,
    has_children: fn(usize) -> bool,
) -> Numbers {
    let outline = OutlineView::new(Label::default);
    // Numbers of one length, so that both sizes draw as much text.
    outline.set_nodes(children, has_children, |label, node| label.set_text(format!("Node {node:07}")));
    outline
}

/// Node 0 is expanded, and its children are numbered from 1.
fn one_family(count: usize) -> Numbers {
    let children = move |parent: Option<usize>| match parent {
        None => [0].into(),
        Some(_) => Children::indexed(count, |index| index + 1).with_index_of(|node| node.checked_sub(1)),
    };
    let outline = outline(children, |node| node == 0);
    outline.expand(&0).unwrap();
    outline
}

/// Expands the nodes from 0 to `count`, each by a call of its own.
fn expansions(name: &str, count: usize, outline: &Numbers) {
    let harness = Harness::new();
    let _window = harness.show(outline, Size::new(1280.0, 800.0));
    let time = frame_time(&harness, 1, |_| (0..count).for_each(|node| outline.expand(&node).unwrap()));
    println!("{:<42}{time:>7.0} us, {:.2} us each", format!("expand {count} {name}"), time / count as f64);
}

fn main() {
    compare_scales("outline", [1000, 1_000_000], one_family, |outline, index| {
        outline.reveal(&(index + 1), RowAlignment::Bottom, Animation::Immediate).unwrap();
    });
    for count in [10_000, 100_000] {
        expansions("levels", count, &outline(|parent| [parent.map_or(0, |node| node + 1)], |_| true));
        let children =
            move |parent: Option<usize>| parent.map_or_else(|| Vec::from_iter(0..count), |node| vec![count + node]);
        expansions("siblings", count, &outline(children, |_| true));
    }
}
