//! What radio groups and segmented controls share: a few options, of which one is selected.
//!
//! Each option is a subview, so that it is hovered, pressed, disabled and described by itself. Only the group takes the
//! focus, and so it is the group that draws the ring.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;

use accesskit::{Orientation, Role};

use super::caption::{Caption, within};
use super::look::PressState;
use super::press::PressTracker;
use super::value::ControlValue;
use crate::accessibility::Description;
use crate::event::{Event, Key, Modifiers, Response};
use crate::geometry::{Axis, Rect, Size};
use crate::paint::Canvas;
use crate::tree::{Behavior, FocusPolicy, View};

/// One kind of group.
pub(super) trait GroupKind: Sized + 'static {
    const NAME: &'static str;
    /// The keys that go to the option before, and those that go to the one after.
    const KEYS: [&'static [Key]; 2];

    fn axis(&self) -> Axis;

    fn option_size(view: &View, caption: &Caption) -> Size;

    /// The size of a group whose options would like `options`.
    fn size(&self, view: &View, options: &[Size]) -> Size;

    fn frames(&self, view: &View, options: &[Size]) -> Vec<Rect>;

    /// Draws what lies under the options.
    fn draw(group: &Group<Self>, view: &View, canvas: &mut Canvas<'_>);

    fn draw_option(view: &View, canvas: &mut Canvas<'_>, option: &OptionLook<'_>);

    /// Called just before the user moves the selection, to start an animation.
    fn will_move(&self, _view: &View, _from: usize, _to: usize) {}

    /// Called when the program has changed the selection or the options, to stop any animation.
    fn did_set(&self) {}
}

pub(super) struct OptionLook<'a> {
    pub(super) caption: &'a Caption,
    pub(super) press: PressState,
    pub(super) is_selected: bool,
}

pub(super) struct Group<K> {
    pub(super) kind: K,
    /// After the options were replaced, a restored index may be past the last one.
    selected: ControlValue<Option<usize>>,
    options: RefCell<Rc<[View]>>,
}

impl<K: GroupKind> Group<K> {
    pub(super) fn make(kind: K, captions: impl Iterator<Item = Caption>) -> (View, Rc<Self>) {
        let group = Rc::new(Self { kind, selected: ControlValue::new(None), options: RefCell::default() });
        let view = View::with_behavior(group.clone());
        group.set_options(&view, captions);
        group.select(&view, Some(0));
        (view, group)
    }

    pub(super) fn options(&self) -> Rc<[View]> {
        self.options.borrow().clone()
    }

    pub(super) fn set_options(&self, view: &View, captions: impl Iterator<Item = Caption>) {
        let (captions, options) = (captions.collect::<Vec<_>>(), self.options());
        let shows = |(option, caption): (&View, &Caption)| {
            option.behavior::<OptionState<K>>().is_some_and(|option| option.caption == *caption)
        };
        // A cell that is filled again must not lose the press on one of its options.
        if options.len() == captions.len() && options.iter().zip(&captions).all(shows) {
            return (0..options.len()).for_each(|index| self.set_option_enabled(view, index, true));
        }
        let option = |(index, caption)| {
            let option = OptionState::<K> { index, caption, press: PressTracker::new(), kind: PhantomData };
            View::with_behavior(Rc::new(option))
        };
        let new: Rc<[View]> = captions.into_iter().enumerate().map(option).collect();
        let old = self.options.replace(new.clone());
        new.iter().for_each(|option| view.add_subview(option));
        if self.selected.get() != self.selected() {
            self.select(view, None);
        }
        self.kind.did_set();
        view.set_needs_display();
        // Last, since it cancels presses, which runs handlers.
        old.iter().for_each(View::remove_from_superview);
    }

    pub(super) fn set_option_enabled(&self, view: &View, index: usize, enabled: bool) {
        if let Some(option) = self.options().get(index) {
            view.set_needs_display();
            option.set_enabled(enabled);
        }
    }

    pub(super) fn selected(&self) -> Option<usize> {
        self.selected.get().filter(|&index| index < self.options.borrow().len())
    }

    pub(super) fn select(&self, view: &View, index: Option<usize>) {
        if self.selected.set(view, index.filter(|&index| index < self.options.borrow().len())) {
            self.show_set_selection();
        }
    }

    pub(super) fn on_change(&self, handler: impl Fn(usize) + 'static) {
        self.selected.on_change(move |index| index.into_iter().for_each(&handler));
    }

    /// The option that has the focus while the group does.
    pub(super) fn current(&self) -> Option<usize> {
        self.selected().or_else(|| self.options().iter().position(View::is_enabled))
    }

    fn show_set_selection(&self) {
        self.kind.did_set();
        self.options().iter().for_each(View::set_needs_display);
    }

    fn choose(&self, view: &View, index: usize) {
        if self.selected() != Some(index) && index < self.options().len() {
            self.selected().inspect(|&from| self.kind.will_move(view, from, index));
            self.options().iter().for_each(View::set_needs_display);
            self.selected.choose(view, Some(index));
        }
    }

    /// The option that `key` asks for, if it is one of the group's keys. Arrows go round, past disabled options.
    fn destination(&self, key: Key) -> Option<usize> {
        let (options, current, [back, forward]) = (self.options(), self.current()?, K::KEYS);
        let (count, is_enabled) = (options.len(), |&index: &usize| options[index].is_enabled());
        let mut onwards = (current + 1..count).chain(0..current);
        let found = match key {
            Key::Home => (0..count).find(is_enabled),
            Key::End => (0..count).rfind(is_enabled),
            Key::Character(' ') => None,
            _ if forward.contains(&key) => onwards.find(is_enabled),
            _ if back.contains(&key) => onwards.rfind(is_enabled),
            _ => return None,
        };
        Some(found.unwrap_or(current))
    }

    fn option_sizes(&self) -> Vec<Size> {
        self.options().iter().map(|option| option.size_that_fits(None)).collect()
    }
}

impl<K: GroupKind> Behavior for Group<K> {
    fn layout(&self, view: &View) {
        let frames = self.kind.frames(view, &self.option_sizes());
        self.options().iter().zip(frames).for_each(|(option, frame)| option.set_frame(frame));
        view.set_needs_display();
    }

    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        within(self.kind.size(view, &self.option_sizes()), max_width)
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        K::draw(self, view, canvas);
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        match event {
            Event::KeyDown(key) if key.modifiers == Modifiers::NONE => match self.destination(key.key) {
                Some(index) => {
                    self.options()[index].scroll_into_view();
                    self.choose(view, index);
                }
                None => return Response::Ignored,
            },
            Event::FocusGained | Event::FocusLost => view.set_needs_display(),
            _ => return Response::Ignored,
        }
        Response::Handled
    }

    fn prepare_for_reuse(&self, view: &View) {
        if self.selected.restore(view) {
            self.show_set_selection();
        }
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = Description::new(Role::RadioGroup);
        description.set_size_of_set(self.options.borrow().len());
        description.set_orientation(match self.kind.axis() {
            Axis::Horizontal => Orientation::Horizontal,
            Axis::Vertical => Orientation::Vertical,
        });
        Some(description)
    }

    fn focus_policy(&self) -> FocusPolicy {
        if self.options.borrow().is_empty() { FocusPolicy::Never } else { FocusPolicy::OnRequest }
    }

    fn type_name(&self) -> &'static str {
        K::NAME
    }
}

struct OptionState<K> {
    index: usize,
    caption: Caption,
    press: PressTracker,
    kind: PhantomData<K>,
}

impl<K: GroupKind> OptionState<K> {
    fn group(view: &View) -> Option<(View, Rc<Group<K>>)> {
        let superview = view.superview()?;
        superview.behavior().map(|group| (superview, group))
    }

    fn is_selected(&self, view: &View) -> bool {
        Self::group(view).is_some_and(|(_, group)| group.selected() == Some(self.index))
    }
}

impl<K: GroupKind> Behavior for OptionState<K> {
    fn size_that_fits(&self, view: &View, _: Option<f64>) -> Size {
        K::option_size(view, &self.caption)
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let (press, is_selected) = (self.press.state(view), self.is_selected(view));
        K::draw_option(view, canvas, &OptionLook { caption: &self.caption, press, is_selected });
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        self.press.handle_event(view, event, &[], || {
            if let Some((superview, group)) = Self::group(view) {
                group.choose(&superview, self.index);
            }
        })
    }

    fn describe(&self, view: &View) -> Option<Description> {
        let mut description = self.caption.describe(Role::RadioButton);
        description.set_toggled(self.is_selected(view).into());
        description.set_position_in_set(self.index);
        if Self::group(view)?.1.current() == Some(self.index) {
            description.set_current();
        }
        Some(description)
    }

    fn type_name(&self) -> &'static str {
        "Option"
    }
}
