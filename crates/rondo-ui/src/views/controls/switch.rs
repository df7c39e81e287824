//! A knob that slides between off and on.

use std::rc::Rc;

use accesskit::Role;

use super::caption::{Caption, mark_frame};
use super::glide::Glide;
use super::look::ControlLook;
use super::toggle::{Toggle, ToggleKind};
use crate::color::Color;
use crate::geometry::{Rect, Size};
use crate::paint::Canvas;
use crate::text::Text;
use crate::tree::View;
use crate::view_handle::view_handle;

/// Between the knob and the edge of the track.
const RIM: f64 = 2.0;
const TRAVEL: f64 = 16.0;

/// An on/off switch with a title, for a setting that takes effect at once. A click on the switch or the title toggles
/// it, and so does Space.
///
/// ```
/// # use rondo_ui::Switch;
/// let sound = Switch::new("Play a sound");
/// sound.set_on(true);
/// sound.on_change(|on| println!("Sound: {on}"));
/// ```
///
/// The knob slides when the user toggles it, unless the theme [reduces motion](crate::Theme::reduces_motion).
#[derive(Clone)]
pub struct Switch {
    view: View,
    state: Rc<Toggle<SwitchKind>>,
}

view_handle!(Switch, view: View, state);

impl Switch {
    /// Makes a switch that is off. If `title` is empty, give the switch an [accessibility
    /// label](View::set_accessibility_label).
    pub fn new(title: impl Into<Text>) -> Self {
        let state = Rc::new(Toggle::new(SwitchKind(Glide::default()), Caption::plain(title.into())));
        Self { view: View::with_behavior(state.clone()), state }
    }

    /// The title.
    pub fn title(&self) -> Text {
        self.state.caption.title()
    }

    /// Replaces the title.
    pub fn set_title(&self, title: impl Into<Text>) {
        self.state.caption.set_title(self, title.into());
    }

    /// Whether the switch is on.
    pub fn is_on(&self) -> bool {
        self.state.value.get()
    }

    /// Turns the switch on or off, without animating or calling the handler.
    pub fn set_on(&self, on: bool) {
        self.state.set(self, on);
    }

    /// Calls `handler` with the new state when the user toggles the switch. It runs as a [button's
    /// handler](crate::Button::on_click) does.
    pub fn on_change(&self, handler: impl Fn(bool) + 'static) {
        self.state.value.on_change(handler);
    }
}

/// The glide's position is 0 when the switch is off, and 1 when it is on.
struct SwitchKind(Glide);

fn track_size(view: &View) -> Size {
    let look = ControlLook::of(view);
    let height = look.mark_size() + 2.0 * RIM;
    Size::new(height + look.scaled(TRAVEL), height)
}

impl ToggleKind for SwitchKind {
    const NAME: &'static str = "Switch";
    const ROLE: Role = Role::Switch;

    fn size(toggle: &Toggle<Self>, view: &View, max_width: Option<f64>) -> Size {
        toggle.caption.size_beside(view, track_size(view), max_width)
    }

    fn draw(toggle: &Toggle<Self>, view: &View, canvas: &mut Canvas<'_>) {
        let (look, track) = (ControlLook::of(view), mark_frame(canvas.bounds(), track_size(view)));
        let (share, radius) = (toggle.kind.0.position(toggle.value.get().into()), track.height / 2.0);
        let snap = |length| look.snapped(length);
        // Each part is whole pixels, so that the knob is round and its rim even at a fractional scale.
        let track = Rect::new(snap(track.x), snap(track.y), snap(track.width), snap(track.height));
        let left = track.x + snap(share * (track.width - track.height));
        let knob = Rect { x: left, width: track.height, ..track }.inset(snap(RIM), snap(RIM));
        look.draw(canvas, |canvas| {
            if share < 1.0 {
                canvas.fill_rounded_rect(track, radius, Color::CONTROL_BORDER);
            }
            canvas.with_opacity(share, |canvas| canvas.fill_rounded_rect(track, radius, Color::ACCENT));
            canvas.fill_rounded_rect(track, radius, toggle.press.state(view).tint());
            canvas.draw_shadow(Rect { y: knob.y + 0.5, ..knob }, radius, 2.0, Color::BLACK.with_alpha(0.3));
            canvas.fill_rounded_rect(knob, radius, Color::KNOB);
            look.draw_focus_ring(canvas, track, radius);
            toggle.caption.draw_beside(view, canvas, track_size(view));
        });
    }

    fn will_switch(&self, view: &View, to: bool) {
        self.0.start(view, (!to).into(), to.into());
    }

    fn did_set(&self) {
        self.0.stop();
    }
}
