//! Whether a view of many rows costs as little as one of few.

use std::cell::RefCell;

use rondo_ui::testing::Harness;
use rondo_ui::{Point, ScrollDelta, ScrollPhase, Size, View};

use crate::support::{frame_time, median};

const WINDOW: Size = Size::new(1280.0, 800.0);
const OPENINGS: usize = 21;
const FRAMES: usize = 200;

/// Prints what it costs to open, to scroll and to jump to the end with each of two `counts` of rows, and the ratios.
/// `make` builds the view for a count, and `show_row` scrolls it to the row of an index at once.
pub(crate) fn compare_scales<V: AsRef<View>>(
    name: &str,
    counts: [usize; 2],
    make: impl Fn(usize) -> V,
    show_row: impl Fn(&V, usize),
) {
    let [few, many] = counts.map(|count| costs(count, &make, &show_row));
    for (action, (few, many)) in ["open", "scroll", "jump to the end"].into_iter().zip(few.into_iter().zip(many)) {
        let (title, [small, large]) = (format!("{name}: {action}"), counts);
        println!("{title:<42}{few:>7.0} us for {small}{many:>7.0} us for {large}{:>7.2} times", many / few);
    }
}

fn costs<V: AsRef<View>>(count: usize, make: impl Fn(usize) -> V, show_row: impl Fn(&V, usize)) -> [f64; 3] {
    let (harness, page) = (Harness::with_system_fonts(), View::new());
    let window = harness.show(&page, WINDOW);
    let shown = RefCell::new(None::<V>);
    let close = || {
        shown.take().inspect(|view| view.as_ref().remove_from_superview());
        harness.settle();
    };
    let open = || {
        page.place(shown.borrow_mut().insert(make(count)).as_ref(), |bounds| bounds);
        harness.next_frame();
    };
    let opening = median(OPENINGS, close, |_| open());
    window.move_pointer((100.0, 100.0));
    let scrolling = frame_time(&harness, FRAMES, |frame| {
        let direction = if frame < FRAMES / 2 { 1.0 } else { -1.0 };
        window.scroll(ScrollDelta::Pixels(Point::new(0.0, 100.0 * direction)), ScrollPhase::Moved);
    });
    // Each jump is a new view's first, so that nothing is known about its end.
    let reopen = || {
        close();
        open();
        harness.settle();
    };
    let jumping = median(OPENINGS, reopen, |_| {
        shown.borrow().iter().for_each(|view| show_row(view, count - 1));
        harness.next_frame();
    });
    [opening, scrolling, jumping]
}
