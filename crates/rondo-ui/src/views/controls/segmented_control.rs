//! A row of joined buttons, of which one is on.

use std::rc::Rc;

use super::caption::{Caption, TitleUse};
use super::glide::Glide;
use super::look::ControlLook;
use super::options::{Group, GroupKind, OptionLook};
use crate::color::Color;
use crate::event::Key;
use crate::geometry::{Axis, Rect, Size};
use crate::icon::Icon;
use crate::paint::Canvas;
use crate::text::Text;
use crate::tree::View;
use crate::view_handle::view_handle;

/// Between the edge of the track and the segments.
const RIM: f64 = 2.0;
/// Translucent, so that it shows on any background.
const TRACK: Color = Color::dynamic(Color::LABEL.with_alpha(0.09), Color::LABEL.with_alpha(0.08));
const THUMB: Color = Color::dynamic(Color::CONTROL, Color::CONTROL_BORDER);

/// The title and icon of one segment of a [`SegmentedControl`]. Any string converts into a segment.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    title: Text,
    title_use: TitleUse,
    icon: Option<Icon>,
}

impl Segment {
    /// Makes a segment that shows `title`.
    pub fn new(title: impl Into<Text>) -> Self {
        Self { title: title.into(), title_use: TitleUse::Shown, icon: None }
    }

    /// Makes a segment that shows only `icon`. Screen readers and tests find the segment by `title`.
    pub fn icon_only(icon: Icon, title: impl Into<Text>) -> Self {
        Self { title: title.into(), title_use: TitleUse::AccessibilityOnly, icon: Some(icon) }
    }

    /// Returns the segment, with `icon` before its title.
    #[must_use]
    pub fn with_icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }
}

impl<T: Into<Text>> From<T> for Segment {
    fn from(title: T) -> Self {
        Self::new(title)
    }
}

/// A row of joined buttons of equal width, of which at most one is selected.
///
/// ```
/// # use rondo_ui::{Icon, Segment, SegmentedControl};
/// let period = SegmentedControl::new(["Day", "Week", "Month"]);
/// period.on_change(|index| println!("Period {index}"));
/// let layout = SegmentedControl::new([Segment::icon_only(Icon::list(), "List"), Segment::icon_only(Icon::grid(), "Grid")]);
/// ```
///
/// Tab moves to the control as a whole. Left and Right then select the neighbouring segment, and wrap around at the
/// ends. Home and End select the first and the last.
#[derive(Clone)]
pub struct SegmentedControl {
    view: View,
    state: Rc<Group<SegmentKind>>,
}

view_handle!(SegmentedControl, view: View, state);

impl SegmentedControl {
    /// Makes a control with these segments, with the first one selected.
    pub fn new(segments: impl IntoIterator<Item = impl Into<Segment>>) -> Self {
        let (view, state) = Group::make(SegmentKind(Glide::default()), captions(segments));
        Self { view, state }
    }

    /// The number of segments.
    pub fn segment_count(&self) -> usize {
        self.state.options().len()
    }

    /// Replaces the segments, and enables them all. The selected index stays if there is still a segment at that index.
    pub fn set_segments(&self, segments: impl IntoIterator<Item = impl Into<Segment>>) {
        self.state.set_options(self, captions(segments));
    }

    /// Enables or disables the segment at `index`, if there is one. The program can still select a disabled segment.
    pub fn set_segment_enabled(&self, index: usize, enabled: bool) {
        self.state.set_option_enabled(self, index, enabled);
    }

    /// The index of the selected segment.
    pub fn selected_index(&self) -> Option<usize> {
        self.state.selected()
    }

    /// Selects a segment, without animating or calling the handler. `None`, or an index past the last segment, clears
    /// the selection.
    pub fn set_selected_index(&self, index: Option<usize>) {
        self.state.select(self, index);
    }

    /// Calls `handler` with the index when the user selects another segment. It runs as a [button's
    /// handler](crate::Button::on_click) does.
    pub fn on_change(&self, handler: impl Fn(usize) + 'static) {
        self.state.on_change(handler);
    }
}

fn captions(segments: impl IntoIterator<Item = impl Into<Segment>>) -> impl Iterator<Item = Caption> {
    segments.into_iter().map(Into::into).map(|Segment { title, title_use, icon }| Caption::new(title, title_use, icon))
}

/// The frame of a segment, or with a fraction in `index` of the thumb between two.
fn slot(view: &View, index: f64, count: usize) -> Rect {
    let rim = ControlLook::of(view).snapped(RIM);
    let room = view.bounds().inset(rim, rim);
    let width = room.width / count as f64;
    Rect { x: room.x + index * width, width, ..room }
}

fn thumb_radius(view: &View) -> f64 {
    view.theme().corner_radius() * 5.0 / 6.0
}

/// The glide's position is the thumb's index, which has a fraction while the thumb moves.
struct SegmentKind(Glide);

impl GroupKind for SegmentKind {
    const NAME: &'static str = "SegmentedControl";
    // Up and Down are left to a list around it.
    const KEYS: [&'static [Key]; 2] = [&[Key::Left], &[Key::Right]];

    fn axis(&self) -> Axis {
        Axis::Horizontal
    }

    fn option_size(view: &View, caption: &Caption) -> Size {
        caption.face_size(view, None)
    }

    fn size(&self, view: &View, options: &[Size]) -> Size {
        let width = options.iter().map(|size| size.width.ceil()).fold(0.0, f64::max);
        let height = options.iter().map(|size| size.height).fold(view.theme().control_height(), f64::max);
        Size::new(width * options.len() as f64 + 2.0 * RIM, height)
    }

    fn frames(&self, view: &View, options: &[Size]) -> Vec<Rect> {
        (0..options.len()).map(|index| slot(view, index as f64, options.len())).collect()
    }

    fn draw(group: &Group<Self>, view: &View, canvas: &mut Canvas<'_>) {
        let radius = thumb_radius(view);
        ControlLook::of(view).draw(canvas, |canvas| {
            canvas.fill_rounded_rect(canvas.bounds(), if radius > 0.0 { radius + RIM } else { 0.0 }, TRACK);
            let Some(current) = group.current() else { return };
            let thumb = slot(view, group.kind.0.position(current as f64), group.options().len());
            if group.selected().is_some() {
                canvas.draw_shadow(Rect { y: thumb.y + 0.5, ..thumb }, radius, 2.0, Color::BLACK.with_alpha(0.25));
                canvas.fill_rounded_rect(thumb, radius, THUMB);
            }
            if view.shows_focus() {
                let (ring, radius) = (thumb.inset(-1.0, -1.0), radius + 1.0);
                canvas.stroke_rounded_rect(ring, radius, ControlLook::RING_WIDTH, Color::FOCUS_RING);
            }
        });
    }

    fn draw_option(view: &View, canvas: &mut Canvas<'_>, option: &OptionLook<'_>) {
        ControlLook::of(view).draw(canvas, |canvas| {
            if !option.is_selected {
                canvas.fill_rounded_rect(canvas.bounds(), thumb_radius(view), option.press.tint());
            }
            option.caption.draw_on_face(view, canvas, Color::LABEL);
        });
    }

    fn will_move(&self, view: &View, from: usize, to: usize) {
        self.0.start(view, from as f64, to as f64);
    }

    fn did_set(&self) {
        self.0.stop();
    }
}
