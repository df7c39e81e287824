//! What a text view knows, and what it does about the user's edits.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::{Rc, Weak};

use super::lines::VisibleLines;
use crate::callback::Slot;
use crate::color::Color;
use crate::error::Error;
use crate::event::{KeyEvent, Modifiers, Response};
use crate::geometry::{Insets, Point, Rect, clamp_length};
use crate::text::{TextChange, TextEditor, TextFlow, TextStyle};
use crate::tree::View;
use crate::views::controls::{ControlLook, Draft};
use crate::views::editing::{TextDelegate, TextInteraction};
use crate::views::scroll::Scroller;

const DEFAULT_LINES: usize = 5;

/// The key that calls a [`TextView`](crate::TextView)'s [submit handler](crate::TextView::on_submit).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SubmitKey {
    /// Enter submits, alone or with the [command key](Modifiers::COMMAND), as in a chat. Shift+Enter inserts a line
    /// break.
    #[default]
    Enter,
    /// Enter submits only with the [command key](Modifiers::COMMAND), as in a mail. Enter alone inserts a line break.
    CommandEnter,
}

pub(super) struct State {
    pub(super) text: Rc<TextInteraction>,
    pub(super) scroller: Rc<Scroller>,
    pub(super) lines: Rc<VisibleLines>,
    pub(super) lines_view: View,
    pub(super) placeholder: RefCell<String>,
    /// The room and the scale factor that the page's placeholder was made for, unless it is out of date.
    pub(super) placeholder_fits: Cell<Option<(Rect, f64)>>,
    /// The height of a line that has only the view's own style, with the scale factor that it holds for.
    line_height: Cell<Option<(f64, f64)>>,
    /// The fewest and the most lines that the view asks to be tall enough for.
    pub(super) line_range: Cell<(usize, usize)>,
    pub(super) insets: Cell<Option<Insets>>,
    pub(super) is_bordered: Cell<bool>,
    pub(super) accepts_tab: Cell<bool>,
    pub(super) submit_key: Cell<SubmitKey>,
    pub(super) draft: RefCell<Draft>,
    /// Whether the user has changed the text since it was set.
    pub(super) is_edited: Cell<bool>,
    pub(super) sync: RefCell<ScrollSync>,
    pub(super) on_change: Slot<dyn Fn(TextChange)>,
    pub(super) on_selection_change: Slot<dyn Fn(Range<usize>)>,
    pub(super) on_submit: Slot<dyn Fn(String)>,
    pub(super) on_link: Slot<dyn Fn(String)>,
    pub(super) on_paste_error: Slot<dyn Fn(Error)>,
}

/// What the next layout needs to keep the scroller and the text's viewport together.
#[derive(Default)]
pub(super) struct ScrollSync {
    /// The scroll offset at which the scroller and the viewport last agreed.
    pub(super) offset: Point,
    /// Where the scroller last put the content.
    pub(super) corner: Point,
    /// Whether the viewport has since been moved on purpose, and not just by new estimates.
    pub(super) has_jumped: bool,
    /// The bytes that the program wants to show.
    pub(super) range: Option<Range<usize>>,
    /// What the views around this one should show, in the text's coordinates.
    pub(super) rect: Option<Rect>,
}

impl State {
    pub(super) fn new() -> Rc<Self> {
        Rc::new_cyclic(|this: &Weak<Self>| {
            let text = TextInteraction::new(TextEditor::new(TextStyle::new()), this.clone());
            let lines = Rc::new(VisibleLines::new(text.clone()));
            Self {
                text,
                scroller: Scroller::new(),
                lines_view: View::with_behavior(lines.clone()),
                lines,
                placeholder: RefCell::default(),
                placeholder_fits: Cell::default(),
                line_height: Cell::default(),
                line_range: Cell::new((DEFAULT_LINES, DEFAULT_LINES)),
                insets: Cell::default(),
                is_bordered: Cell::new(true),
                accepts_tab: Cell::default(),
                submit_key: Cell::default(),
                draft: RefCell::default(),
                is_edited: Cell::default(),
                sync: RefCell::default(),
                on_change: Slot::default(),
                on_selection_change: Slot::default(),
                on_submit: Slot::default(),
                on_link: Slot::default(),
                on_paste_error: Slot::default(),
            }
        })
    }

    /// The room around the text, in whole device pixels. By default, one line looks like a field's.
    pub(super) fn insets(&self, view: &View) -> Insets {
        let (theme, look) = (view.theme(), ControlLook::of(view));
        let by_theme = || {
            let across = look.text_inset();
            let spare = (theme.control_height() - self.line_height(view)).max(6.0);
            let top = look.snapped((spare / 2.0).floor());
            Insets { top, left: across, bottom: spare - top, right: across }
        };
        let Insets { top, left, bottom, right } = self.insets.get().unwrap_or_else(by_theme);
        let [top, left, bottom, right] = [top, left, bottom, right].map(|it| look.snapped(clamp_length(it)));
        Insets { top, left, bottom, right }
    }

    pub(super) fn line_height(&self, view: &View) -> f64 {
        let known = self.line_height.get().filter(|(_, scale)| *scale == view.scale_factor());
        let height = known.map_or_else(|| self.sample(view, "", 0.0).size().height, |(height, _)| height);
        self.line_height.set(Some((height, view.scale_factor())));
        height
    }

    /// Lays `string` out in the placeholder's style.
    pub(super) fn sample(&self, view: &View, string: &str, width: f64) -> TextFlow {
        let editor = self.text.editor();
        let mut flow = TextFlow::new(string, editor.flow().style().color(Color::SECONDARY_LABEL));
        flow.set_alignment(editor.flow().alignment());
        view.fit_text(&mut flow, Some(width));
        flow
    }

    /// Call when the style or the theme has changed.
    pub(super) fn forget_style(&self) {
        self.placeholder_fits.take();
        self.line_height.take();
    }

    /// Call when the text may need another height.
    pub(super) fn invalidate_height(&self, view: &View) {
        if self.line_range.get().0 != self.line_range.get().1 {
            view.invalidate_size();
        }
    }

    /// Call when the text's viewport has been moved on purpose.
    pub(super) fn follow_viewport(&self) {
        self.scroller.stop();
        let mut sync = self.sync.borrow_mut();
        (sync.has_jumped, sync.range) = (true, None);
    }
}

impl TextDelegate for State {
    fn text_frame(&self, view: &View) -> Rect {
        let (bounds, Insets { top, left, bottom, right }) = (view.bounds(), self.insets(view));
        Rect::new(left, top, (bounds.width - left - right).max(0.0), (bounds.height - top - bottom).max(0.0))
    }

    fn redraw(&self, view: &View) {
        view.set_needs_layout();
    }

    fn reveal(&self, view: &View, rect: Rect) {
        self.follow_viewport();
        // Keys that come before the first layout find no viewport to move.
        if !self.text.editor().flow().has_viewport() {
            let (_, caret) = self.text.editor().selection();
            self.sync.borrow_mut().range = Some(caret..caret);
        }
        // The view may be about to grow, so the views around it are asked after its layout.
        self.sync.borrow_mut().rect = Some(Rect::at(rect.origin() - self.text.origin(view), rect.size()));
    }

    fn text_changed(&self, view: &View, change: TextChange) {
        self.is_edited.set(true);
        self.invalidate_height(view);
        self.on_change.get().inspect(|handler| handler(change));
    }

    fn selection_changed(&self, _: &View) {
        let range = self.text.editor().selected_range();
        self.on_selection_change.get().inspect(|handler| handler(range));
    }

    fn submit(&self, _: &View, key: &KeyEvent) -> Response {
        let submits = key.modifiers == Modifiers::COMMAND
            || key.modifiers.is_empty() && self.submit_key.get() == SubmitKey::Enter;
        let Some(handler) = self.on_submit.get().filter(|_| submits) else { return Response::Ignored };
        if !key.is_repeat {
            let (text, revision) = (self.text.editor().text(), self.text.editor().revision());
            self.draft.borrow_mut().submit(text.clone(), revision);
            handler(text);
        }
        Response::Handled
    }

    fn open_link(&self, _: &View, target: &str) {
        self.on_link.get().inspect(|handler| handler(target.into()));
    }

    fn paste_failed(&self, _: &View, error: Error) {
        match self.on_paste_error.get() {
            Some(handler) => handler(error),
            None => log::warn!("{error}"),
        }
    }
}
