//! Rows and columns, and how little a change costs.

use std::rc::Rc;

use rondo_ui::testing::Harness;
use rondo_ui::{Align, Axis, Behavior, Insets, Justify, Label, Rect, Size, SizeLimits, Sizing, Stack, TextField, View};

use crate::support::*;

const WORDS: &str = "Enough words to wrap onto a second line and then onto some more when the room is narrow";

struct Block(Size, Box<dyn Fn(())>);

impl Behavior for Block {
    fn size_that_fits(&self, _: &View, _: Option<f64>) -> Size {
        self.1(());
        self.0
    }
}

fn block(width: f64, height: f64) -> View {
    View::with_behavior(Rc::new(Block(Size::new(width, height), Box::new(drop))))
}

fn frames(stack: &Stack) -> Vec<[f64; 4]> {
    stack.subviews().iter().map(View::frame).map(|Rect { x, y, width, height }| [x, y, width, height]).collect()
}

#[test]
fn a_row_shares_what_is_left_by_weight() {
    let row = Stack::row()
        .padding((10.0, 20.0))
        .gap(10.0)
        .with(block(50.0, 20.0))
        .with_sized(block(500.0, 40.0), Sizing::Grow(0.1))
        .with_sized(block(5.0, 40.0), Sizing::Grow(0.3))
        .with_sized(block(5.0, 60.0), Sizing::Fixed(100.0));
    assert_eq!(row.size_that_fits(None), Size::new(705.0, 100.0));
    Harness::new().show(&row, SIZE);
    let expected = [
        [10.0, 140.0, 50.0, 20.0],
        [70.0, 130.0, 50.0, 40.0],
        [130.0, 130.0, 150.0, 40.0],
        [290.0, 120.0, 100.0, 60.0],
    ];
    assert_eq!(frames(&row), expected);
}

#[test]
fn a_narrow_row_shrinks_only_what_may() {
    let row = Stack::row().align(Align::Stretch).with(block(900.0, 1.0)).with_sized(block(80.0, 1.0), Sizing::Rigid);
    Harness::new().show(&row, SIZE);
    assert_eq!(frames(&row), [[0.0, 0.0, 320.0, 300.0], [320.0, 0.0, 80.0, 300.0]]);
}

#[test]
fn a_column_aligns_justifies_and_skips_hidden_views() {
    let (harness, middle) = (Harness::new(), block(10.0, 10.0));
    let column = Stack::column().gap(10.0).with(block(100.0, 20.0)).with(&middle).with(block(40.0, 30.0));
    harness.show(&column, SIZE);
    middle.set_hidden(true);
    for (align, justify, first, last) in [
        (Align::Stretch, Justify::Start, [0.0, 0.0, 400.0, 20.0], [0.0, 30.0, 400.0, 30.0]),
        (Align::Center, Justify::Center, [150.0, 120.0, 100.0, 20.0], [180.0, 150.0, 40.0, 30.0]),
        (Align::End, Justify::End, [300.0, 240.0, 100.0, 20.0], [360.0, 270.0, 40.0, 30.0]),
        (Align::Start, Justify::SpaceBetween, [0.0, 0.0, 100.0, 20.0], [0.0, 270.0, 40.0, 30.0]),
    ] {
        let column = column.clone().align(align).justify(justify);
        harness.settle();
        assert_eq!([frames(&column)[0], frames(&column)[2]], [first, last], "{align:?}");
    }
}

#[test]
fn labels_get_the_room_that_they_ask_for_at_any_scale() {
    let harness = Harness::new();
    let (short, long, below) = (Label::new("Title:"), Label::new(WORDS).wrapping(), block(1.0, 1.0));
    let row = Stack::row().gap(7.0).with_sized(&short, Sizing::Rigid).with_sized(&long, Sizing::Grow(1.0));
    let window = harness.show(Stack::column().padding(3.0).with(row).with(&below), SIZE);
    for (width, scale) in [(400.0, 1.0), (333.0, 1.25), (251.0, 1.5), (207.0, 1.75), (300.0, 2.0)] {
        window.resize(Size::new(width, 300.0), scale);
        harness.settle();
        assert_eq!(short.bounds().size(), short.size_that_fits(None), "{scale}");
        assert_eq!(long.bounds().height, long.height_that_fits(long.bounds().width), "{scale}");
        assert!(long.bounds().height > 30.0 && (long.frame_in_window().bottom() - below.frame().y).abs() < 1e-6);
    }
}

#[test]
fn new_text_of_the_same_height_measures_nothing_else_and_damages_only_its_label() {
    for nested in [false, true] {
        let (harness, measured, label) = (Harness::new(), Log::new(), Label::new("Before"));
        let witness = || View::with_behavior(Rc::new(Block(Size::new(10.0, 10.0), Box::new(measured.writer()))));
        let laid_out = Log::new();
        let (inner, record) = (Stack::column().with(witness()).with(&label), laid_out.writer());
        // A placement rule runs whenever its superview is laid out.
        let watch = |stack: &Stack| {
            let record = record.clone();
            stack.place(block(0.0, 0.0), move |bounds| (record(()), bounds).1);
        };
        let page = if nested { Stack::column().with(witness()).with(&inner) } else { inner.clone() };
        watch(&inner);
        watch(&page);
        let window = harness.show(&page, SIZE);
        let _ = (measured.take(), laid_out.take());

        label.set_text("Something a good deal longer");
        harness.settle();
        assert_eq!((measured.take().len(), laid_out.take().len()), (0, 0));
        let frame = label.frame_in_window();
        let inside = |rect: &Rect| rect.y >= frame.y && rect.bottom() <= frame.bottom();
        assert!(!window.damage().is_empty() && window.damage().iter().all(inside));

        label.set_line_limit(None);
        label.set_text(WORDS);
        harness.settle();
        assert!(!laid_out.take().is_empty() && label.frame().height > frame.height);
    }
}

#[test]
fn a_size_is_up_to_date_straight_after_a_change_deep_inside() {
    let (_harness, label) = (Harness::new(), Label::new("a"));
    let outer = Stack::row().with(Stack::column().with(&label));
    outer.size_that_fits(None);
    label.set_text(WORDS);
    assert_eq!(outer.size_that_fits(None), label.size_that_fits(None));
}

#[test]
fn any_sequence_of_changes_gives_the_layout_of_a_fresh_tree() {
    fn build(seed: u64, labels: &mut dyn FnMut() -> Label, depth: u32) -> Stack {
        let mut random = fastrand::Rng::with_seed(seed);
        let align = [Align::Start, Align::Center, Align::Stretch][random.usize(..3)];
        (0..3).fold(if random.bool() { Stack::row() } else { Stack::column() }.gap(3.0).align(align), |stack, _| {
            let sizing = [Sizing::Fit, Sizing::Fit, Sizing::Grow(1.0), Sizing::Fixed(70.0)][random.usize(..4)];
            let child: View =
                if depth == 0 { (*labels()).clone() } else { (*build(random.u64(..), labels, depth - 1)).clone() };
            stack.with_sized(child, sizing)
        })
    }
    let harness = Harness::new();
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let labels: Vec<_> = (0..27).map(|_| Label::new("Label").wrapping()).collect();
        let mut supply = labels.iter().cloned();
        let window = harness.show(build(seed, &mut || supply.next().unwrap(), 2), SIZE);
        for step in 0..25 {
            match (random.u8(..6), &labels[random.usize(..27)]) {
                (0, _) => window.resize(Size::new(f64::from(random.u8(..8)) * 60.0 + 200.0, 300.0), 1.0),
                (1, label) => label.set_hidden(!label.is_hidden()),
                (_, label) => label.set_text(&WORDS[..random.usize(..30)]),
            }
            harness.settle();
            let copies: Vec<_> = labels.iter().map(|label| Label::new(label.text()).wrapping()).collect();
            copies.iter().zip(&labels).for_each(|(copy, label)| copy.set_hidden(label.is_hidden()));
            let mut supply = copies.iter().cloned();
            let fresh = harness.show(build(seed, &mut || supply.next().unwrap(), 2), window.size());
            for (label, copy) in labels.iter().zip(&copies).filter(|(label, _)| !label.is_hidden()) {
                assert_eq!(label.frame_in_window(), copy.frame_in_window(), "seed {seed}, step {step}");
            }
            fresh.close();
        }
        window.close();
    }
}

#[test]
fn nonsense_lengths_count_as_zero_or_are_clamped() {
    let harness = Harness::new();
    for length in [f64::NAN, -5.0, f64::INFINITY] {
        let row = Stack::row().gap(length).padding(length).with_sized(View::new(), Sizing::Fixed(length));
        let row = row.with_sized(View::new(), Sizing::Grow(length));
        harness.show(&row, SIZE);
        assert!(frames(&row).as_flattened().iter().all(|length| length.is_finite() && *length >= 0.0), "{length}");
    }
}

#[test]
fn growing_views_stop_at_their_limits_and_leave_the_rest_to_the_others() {
    let harness = Harness::new();
    let row = Stack::row()
        .with_limited(block(5.0, 10.0), Sizing::Grow(1.0), SizeLimits::width(120.0..=200.0))
        .with_sized(block(5.0, 10.0), Sizing::Grow(3.0));
    assert_eq!(row.size_that_fits(None), Size::new(125.0, 10.0));
    let window = harness.show(&row, SIZE);
    for (width, expected) in
        [(100.0, [120.0, 0.0]), (400.0, [120.0, 280.0]), (600.0, [150.0, 450.0]), (1000.0, [200.0, 800.0])]
    {
        window.resize(Size::new(width, 300.0), 1.0);
        harness.settle();
        assert_eq!([frames(&row)[0][2], frames(&row)[1][2]], expected);
    }
}

#[test]
fn a_narrow_row_shrinks_a_view_no_further_than_its_minimum() {
    let row =
        Stack::row().with_limited(block(400.0, 1.0), Sizing::Fit, SizeLimits::width(300.0..)).with(block(400.0, 1.0));
    Harness::new().show(&row, SIZE);
    assert_eq!([frames(&row)[0][2], frames(&row)[1][2]], [300.0, 100.0]);
}

#[test]
fn limits_hold_under_every_sizing_and_alignment_in_measuring_as_in_layout() {
    let harness = Harness::new();
    let limits = SizeLimits::new(60.0..=60.0, 40.0..=40.0);
    for axis in Axis::BOTH {
        for align in [Align::Start, Align::Center, Align::End, Align::Stretch] {
            for sizing in [Sizing::Fit, Sizing::Rigid, Sizing::Fixed(5.0), Sizing::Fixed(500.0), Sizing::Grow(1.0)] {
                for wanted in [10.0, 900.0] {
                    let (view, context) = (block(wanted, wanted), format!("{axis:?} {align:?} {sizing:?} {wanted}"));
                    let stack = Stack::row().padding(5.0).align(align).with_limited(&view, sizing, limits);
                    stack.set_axis(axis);
                    assert_eq!(stack.size_that_fits(None), Size::new(70.0, 50.0), "{context}");
                    assert_eq!(stack.height_that_fits(300.0), 50.0, "{context}");
                    let window = harness.show(&stack, Size::new(100.0, 100.0));
                    assert_eq!(view.frame().size(), Size::new(60.0, 40.0), "{context}");
                    window.close();
                }
            }
        }
    }
}

#[test]
fn a_label_wraps_at_its_greatest_width_also_inside_nested_stacks() {
    let harness = Harness::new();
    for (axis, align, sizing) in [
        (Axis::Vertical, Align::Stretch, Sizing::Fit),
        (Axis::Vertical, Align::Center, Sizing::Fit),
        (Axis::Horizontal, Align::Start, Sizing::Fit),
        (Axis::Horizontal, Align::Center, Sizing::Grow(1.0)),
    ] {
        for scale in [1.0, 1.5] {
            let (label, below) = (Label::new(WORDS).wrapping(), block(1.0, 1.0));
            let inner = Stack::column().with(&label);
            let limited = Stack::row().align(align).with_limited(inner, sizing, SizeLimits::width(..=150.0));
            limited.set_axis(axis);
            harness.show(Stack::column().with(&limited).with(&below), SIZE).resize(SIZE, scale);
            harness.settle();
            let height = label.height_that_fits(150.0);
            assert!(height > 60.0);
            assert_eq!(label.bounds().size(), Size::new(150.0, height), "{axis:?} {align:?}");
            assert_eq!((below.frame().y, limited.size_that_fits(None).height), (height, height), "{axis:?} {align:?}");
        }
    }
}

#[test]
fn nonsense_limits_are_put_right() {
    assert_eq!(SizeLimits::new(f64::NAN..f64::NAN, -3.0..f64::INFINITY), SizeLimits::NONE);
    let crossed = SizeLimits::new(50.0..=20.0, ..-1.0);
    assert_eq!((crossed.min(), crossed.max()), (Size::new(50.0, 0.0), Size::new(50.0, 0.0)));
}

#[test]
fn setters_rearrange_a_stack_that_is_on_screen() {
    let (harness, first) = (Harness::new(), block(50.0, 20.0));
    let stack = Stack::row().with(&first).with(block(30.0, 10.0));
    harness.show(&stack, SIZE);
    stack.set_axis(Axis::Vertical);
    stack.set_gap(4.0);
    stack.set_padding(10.0);
    stack.set_justify(Justify::End);
    harness.settle();
    assert_eq!(frames(&stack), [[10.0, 256.0, 380.0, 20.0], [10.0, 280.0, 380.0, 10.0]]);
    stack.set_limits(&first, SizeLimits::new(..=100.0, 30.0..));
    harness.settle();
    assert_eq!(frames(&stack)[0], [10.0, 246.0, 100.0, 30.0]);

    stack.set_align(Align::End);
    stack.set_axis(Axis::Horizontal);
    let now = stack.arrangement();
    assert_eq!((now.axis, now.gap, now.padding, now.align), (Axis::Horizontal, 4.0, Insets::from(10.0), Align::End));
}

#[test]
fn subviews_are_inserted_moved_replaced_and_removed_with_their_rules() {
    let (harness, field) = (Harness::new(), TextField::new());
    let [a, b, c] = [10.0, 20.0, 30.0].map(|width| block(width, 10.0));
    let row = Stack::row().with(&a).with_limited(&field, Sizing::Grow(1.0), SizeLimits::width(..=100.0));
    harness.show(&row, SIZE);
    let widths = || {
        harness.settle();
        frames(&row).iter().map(|frame| frame[2]).collect::<Vec<_>>()
    };
    field.focus();
    row.insert(1, &b, Sizing::Fixed(44.0));
    assert_eq!(widths(), [10.0, 44.0, 100.0]);
    assert!(row.move_subview(&field, 0) && field.has_focus());
    assert_eq!((widths(), row.index_of(&b)), (vec![100.0, 10.0, 44.0], Some(2)));
    assert!(row.replace(&field, &c) && field.superview().is_none());
    assert_eq!((row.sizing(&c), row.limits(&c)), (Some(Sizing::Grow(1.0)), Some(SizeLimits::width(..=100.0))));
    assert!(!row.replace(&field, &a) && !row.remove(&field) && !row.move_subview(&field, 0));
    assert!(row.replace(&b, &c));
    assert_eq!((widths(), row.sizing(&b)), (vec![10.0, 44.0], None));
    assert!(row.remove(&c));
    row.add_subview(&c);
    assert_eq!(widths(), [10.0, 30.0]);
    row.remove_all();
    assert!(widths().is_empty());
}

#[test]
fn indices_skip_decorations() {
    let ([first, second, third, fourth], marker) = (std::array::from_fn(|_| View::new()), View::new());
    marker.mark_as_decoration();
    let stack = Stack::row().with(&marker).with(&first).with(&second);

    stack.insert(1, &third, Sizing::Fit);
    assert_eq!(stack.subviews(), [first.clone(), third.clone(), second.clone()]);
    stack.move_subview(&first, 1);
    stack.replace(&second, &fourth);
    assert_eq!(stack.subviews(), [third, first, fourth]);
}
