//! The `custom_view` example without a display.

#[path = "../../examples/custom_view/curve.rs"]
mod curve;

use rondo_ui::Size;
use rondo_ui::testing::Harness;

#[test]
fn a_handle_follows_a_drag_and_the_curve_captures_and_catches_what_flattens_it() {
    let harness = Harness::new();
    let window = harness.show(curve::page(), Size::new(560.0, 360.0));
    let middle = |band| window.find(band).frame_in_window().center();
    for by_key in [true, false] {
        window.press(middle("1 kHz"));
        window.move_pointer((0.0, 60.0));
        window.release();
        harness.advance(std::time::Duration::from_secs(1));
        assert_eq!(middle("1 kHz").y, 60.0);
        if by_key {
            window.type_text("0");
        } else {
            (0..2).for_each(|_| window.click_on("1 kHz"));
        }
        harness.advance(std::time::Duration::from_secs(1));
        assert_eq!(middle("1 kHz").y, middle("60 Hz").y);
    }
}
