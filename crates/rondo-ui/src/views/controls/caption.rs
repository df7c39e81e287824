//! What a control shows to say what it does: a title, an icon or both.

use std::cell::RefCell;

use accesskit::{Action, Role};

use super::look::ControlLook;
use crate::accessibility::Description;
use crate::color::Color;
use crate::geometry::{Rect, Size};
use crate::icon::Icon;
use crate::paint::Canvas;
use crate::text::{Text, TextAlignment, TextLayout, TextStyle};
use crate::tree::View;

/// On each side of a title, as a multiple of the theme's spacing.
const PADDING: f64 = 1.75;
/// A control that is short of room gives up most of its padding before any of its title.
const LEAST_PADDING: f64 = 4.0;
const ICON_GAP: f64 = 6.0;
const MARK_GAP: f64 = 5.0;
/// So that snapping at a fractional scale never cuts a title.
const SLACK: f64 = 1.0;

/// What a title is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TitleUse {
    Shown,
    /// The title names the icon to screen readers, and shows only if there is no icon.
    AccessibilityOnly,
}

pub(super) struct Caption {
    title: RefCell<TextLayout>,
    title_use: TitleUse,
    icon: RefCell<Option<Icon>>,
}

impl Caption {
    pub(super) fn new(title: Text, title_use: TitleUse, icon: Option<Icon>) -> Self {
        let mut title = TextLayout::new(title, TextStyle::new().color(Color::LABEL));
        title.set_alignment(TextAlignment::Center);
        Self { title: title.into(), title_use, icon: icon.into() }
    }

    /// For a title that stands beside a mark.
    pub(super) fn plain(title: Text) -> Self {
        Self { title: TextLayout::new(title, TextStyle::new()).into(), title_use: TitleUse::Shown, icon: None.into() }
    }

    pub(super) fn title(&self) -> Text {
        self.title.borrow().text().clone()
    }

    pub(super) fn set_title(&self, view: &View, title: Text) {
        if *self.title.borrow().text() != title {
            self.title.borrow_mut().set_text(title);
            view.invalidate_size();
            view.set_needs_display();
        }
    }

    pub(super) fn icon(&self) -> Option<Icon> {
        self.icon.borrow().clone()
    }

    pub(super) fn set_icon(&self, view: &View, icon: Option<Icon>) {
        if self.icon.replace(icon.clone()) != icon {
            view.invalidate_size();
            view.set_needs_display();
        }
    }

    /// The start of the description of something to click.
    pub(super) fn describe(&self, role: Role) -> Description {
        let mut description = Description::new(role);
        description.set_label(self.title.borrow().text().as_str());
        description.add_action(Action::Click);
        description
    }

    fn is_icon_alone(&self) -> bool {
        self.icon.borrow().is_some()
            && (self.title_use == TitleUse::AccessibilityOnly || self.title.borrow().text().as_str().is_empty())
    }
}

impl PartialEq for Caption {
    fn eq(&self, other: &Self) -> bool {
        self.title.borrow().text() == other.title.borrow().text()
            && (self.title_use, &self.icon) == (other.title_use, &other.icon)
    }
}

/// In the middle of a button's face.
impl Caption {
    pub(super) fn face_size(&self, view: &View, max_width: Option<f64>) -> Size {
        let theme = view.theme();
        if self.is_icon_alone() {
            let side = theme.control_height().max(theme.icon_size());
            return within(Size::new(side, side), max_width);
        }
        let title = view.measure_text(&self.title.borrow(), None);
        let width = self.icon_room(view) + title.width + 2.0 * (PADDING * theme.spacing()).max(LEAST_PADDING + SLACK);
        within(Size::new(width, theme.control_height().max(title.height + theme.spacing())), max_width)
    }

    pub(super) fn draw_on_face(&self, view: &View, canvas: &mut Canvas<'_>, color: Color) {
        let side = view.theme().icon_size();
        let icon_frame = |room: Rect| room.centered(Size::new(side, side));
        if let Some(icon) = self.icon().filter(|_| self.is_icon_alone()) {
            return icon.draw(canvas, icon_frame(canvas.bounds()), color);
        }
        let (mut title, mut room) = (self.title.borrow_mut(), canvas.bounds().inset(LEAST_PADDING, 0.0));
        title.set_style(TextStyle::new().color(color));
        if let Some(icon) = self.icon() {
            let width = self.icon_room(view) + view.measure_text(&title, None).width + SLACK;
            // An icon has a margin of its own, so the pair looks centred a little to the left.
            let both = room.centered(Size::new(width.min(room.width), room.height));
            let both = Rect { x: both.x - SLACK, ..both };
            icon.draw(canvas, icon_frame(both.split_left(side).0), color);
            room = both.split_left(self.icon_room(view)).1;
        }
        canvas.draw_text(&title, room);
    }

    fn icon_room(&self, view: &View) -> f64 {
        self.icon.borrow().as_ref().map_or(0.0, |_| view.theme().icon_size() + ControlLook::of(view).scaled(ICON_GAP))
    }
}

/// To the right of a mark, such as a checkbox's box.
impl Caption {
    pub(super) fn size_beside(&self, view: &View, mark: Size, max_width: Option<f64>) -> Size {
        let (title, room) = (view.measure_text(&self.title.borrow(), None), mark_room(mark));
        let width = if title.width > 0.0 { title_left(view, mark) + title.width + SLACK } else { room.width };
        within(Size::new(width, room.height.max(title.height)), max_width)
    }

    /// The title stays beside the mark, also when it is right-to-left.
    pub(super) fn draw_beside(&self, view: &View, canvas: &mut Canvas<'_>, mark: Size) {
        let (title, room) = (self.title.borrow(), canvas.bounds().split_left(title_left(view, mark)).1);
        canvas.draw_text(&title, room.split_left(view.measure_text(&title, None).width + SLACK).0);
    }
}

/// Where a mark goes in a control that has `bounds`.
pub(super) fn mark_frame(bounds: Rect, mark: Size) -> Rect {
    bounds.split_left(mark_room(mark).width).0.centered(mark)
}

fn mark_room(mark: Size) -> Size {
    Size::new(mark.width + 2.0 * ControlLook::RING_ROOM, mark.height + 2.0 * ControlLook::RING_ROOM)
}

fn title_left(view: &View, mark: Size) -> f64 {
    mark_room(mark).width + ControlLook::of(view).scaled(MARK_GAP)
}

pub(super) fn within(size: Size, max_width: Option<f64>) -> Size {
    Size::new(size.width.min(max_width.unwrap_or(size.width)), size.height)
}
