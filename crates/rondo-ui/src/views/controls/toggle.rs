//! The behaviour that checkboxes, switches and toggle buttons share. Only their sizes and drawing differ.

use accesskit::Role;

use super::caption::Caption;
use super::press::PressTracker;
use super::value::ControlValue;
use crate::accessibility::Description;
use crate::event::{Event, Key, Response};
use crate::geometry::Size;
use crate::paint::Canvas;
use crate::tree::{Behavior, FocusPolicy, View};

/// One kind of control that is on or off.
pub(super) trait ToggleKind: Sized + 'static {
    const NAME: &'static str;
    const ROLE: Role;
    const KEYS: &'static [Key] = &[Key::Character(' ')];

    fn size(toggle: &Toggle<Self>, view: &View, max_width: Option<f64>) -> Size;

    fn draw(toggle: &Toggle<Self>, view: &View, canvas: &mut Canvas<'_>);

    /// Called just before the user toggles the control, to start an animation.
    fn will_switch(&self, _view: &View, _to: bool) {}

    /// Called when the program has changed the value, to stop any animation.
    fn did_set(&self) {}
}

pub(super) struct Toggle<K> {
    pub(super) kind: K,
    pub(super) caption: Caption,
    pub(super) value: ControlValue<bool>,
    pub(super) press: PressTracker,
}

impl<K: ToggleKind> Toggle<K> {
    pub(super) fn new(kind: K, caption: Caption) -> Self {
        Self { kind, caption, value: ControlValue::new(false), press: PressTracker::new() }
    }

    pub(super) fn set(&self, view: &View, on: bool) {
        if self.value.set(view, on) {
            self.kind.did_set();
        }
    }
}

impl<K: ToggleKind> Behavior for Toggle<K> {
    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        K::size(self, view, max_width)
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        K::draw(self, view, canvas);
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        self.press.handle_event(view, event, K::KEYS, || {
            let on = !self.value.get();
            self.kind.will_switch(view, on);
            self.value.choose(view, on);
        })
    }

    fn prepare_for_reuse(&self, view: &View) {
        if self.value.restore(view) {
            self.kind.did_set();
        }
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = self.caption.describe(K::ROLE);
        description.set_toggled(self.value.get().into());
        Some(description)
    }

    fn focus_policy(&self) -> FocusPolicy {
        FocusPolicy::OnRequest
    }

    fn type_name(&self) -> &'static str {
        K::NAME
    }
}
