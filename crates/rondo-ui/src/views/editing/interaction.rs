//! The state of a view's text and of the user's work on it.

use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use rondo_loop::Timer;

use super::delegate::TextDelegate;
use crate::cursor::Cursor;
use crate::geometry::{Point, Rect};
use crate::text::{TextEditor, TextFlow, TextLink, TextPosition};
use crate::tree::{FocusPolicy, View};

pub(super) const CARET_WIDTH: f64 = 1.0;
/// After this long without input the caret stops blinking, so that an idle app does not wake.
const BLINK_DURATION: Duration = Duration::from_secs(10);

/// What the user can do with text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextAccess {
    /// The user can only follow links. Presses anywhere else go to the enclosing views.
    Links,
    /// The user can follow links, and select and copy the text.
    Selectable,
    /// The user can follow links, and select, copy and change the text.
    #[default]
    Editable,
}

/// Makes the text of a custom view selectable and editable, as that of a [`TextField`](crate::TextField) is.
///
/// It handles the pointer, the keys, the clipboards, the context menu, input methods, screen readers and links, and
/// blinks the caret.
///
/// Keep one in the view's [`Behavior`](crate::Behavior), and implement [`TextDelegate`] for that behaviour. Forward
/// each `Behavior` method to the method of the same name here. Before measuring, drawing or handling an event, call
/// [`View::fit_text`] inside [`configure`](Self::configure). The manual's `docs/text.md` has a whole example.
pub struct TextInteraction {
    pub(super) this: Weak<Self>,
    pub(super) editor: RefCell<TextEditor>,
    pub(super) delegate: Weak<dyn TextDelegate>,
    pub(super) access: Cell<TextAccess>,
    pub(super) press: RefCell<Press>,
    pub(super) autoscroll: Cell<Option<Timer>>,
    /// The link that Tab has reached.
    pub(super) focused_link: RefCell<Option<TextLink>>,
    pub(super) caret_is_on: Cell<bool>,
    blink: Cell<Option<Timer>>,
    pub(super) last_key: Cell<Option<Instant>>,
}

#[derive(Clone, Default)]
pub(super) enum Press {
    #[default]
    None,
    /// The pointer is still at this point of the window, so the press may be a click on a link.
    Still { at: Point, link: Option<TextLink> },
    /// The pointer is selecting, and is at this point of the window.
    Dragging(Point),
    /// A finger, which scrolls if it moves and otherwise places the caret, or any press where only links react.
    Tap { link: Option<TextLink> },
}

impl TextInteraction {
    /// Makes an interaction for editable text. Call it inside [`Rc::new_cyclic`], which provides the weak `delegate`.
    pub fn new(editor: TextEditor, delegate: Weak<dyn TextDelegate>) -> Rc<Self> {
        let (access, press, autoscroll, focused_link, caret_is_on, blink, last_key) = Default::default();
        let editor = RefCell::new(editor);
        Rc::new_cyclic(|this| {
            let this = this.clone();
            Self { this, editor, delegate, access, press, autoscroll, focused_link, caret_is_on, blink, last_key }
        })
    }

    /// Borrows the editor.
    ///
    /// # Panics
    /// Methods that change the text panic while this borrow is held, so drop it before you call one.
    pub fn editor(&self) -> Ref<'_, TextEditor> {
        self.editor.borrow()
    }

    /// Changes the text or the selection from code, and [redraws](TextDelegate::redraw) the view. The delegate is not
    /// told of a change.
    ///
    /// # Panics
    /// If `change` uses this interaction.
    pub fn edit<R>(&self, view: &View, change: impl FnOnce(&mut TextEditor) -> R) -> R {
        let result = self.change_editor(view, change);
        if self.editor.borrow_mut().take_change().is_some() {
            self.focused_link.take();
        }
        self.notify_delegate(|delegate| delegate.redraw(view));
        result
    }

    /// Changes the flow's options or its viewport, without redrawing. Use it while measuring, laying out or drawing.
    ///
    /// # Panics
    /// If `change` uses this interaction.
    pub fn configure<R>(&self, change: impl FnOnce(&mut TextFlow) -> R) -> R {
        self.editor.borrow_mut().configure(change)
    }

    /// What the user can do.
    pub fn access(&self) -> TextAccess {
        self.access.get()
    }

    /// Sets what the user can do, and gives `view` the matching mouse cursor.
    pub fn set_access(&self, view: &View, access: TextAccess) {
        view.set_cursor((access != TextAccess::Links).then_some(Cursor::Text));
        if self.access.replace(access) != access {
            view.cancel_paste();
            self.end_press();
            self.edit(view, |editor| editor.compose("", None));
            self.restart_caret(view);
        }
    }

    /// Returns the focus policy that suits the [access](Self::access). Call it from
    /// [`Behavior::focus_policy`](crate::Behavior::focus_policy).
    pub fn focus_policy(&self) -> FocusPolicy {
        match self.access() {
            TextAccess::Editable => FocusPolicy::OnRequest,
            TextAccess::Selectable => FocusPolicy::WhenChosen,
            TextAccess::Links if self.editor().flow().links(0..usize::MAX).is_empty() => FocusPolicy::Never,
            TextAccess::Links => FocusPolicy::OnTab,
        }
    }

    /// Returns the caret's rectangle, if the text is editable and not masked. Call it from
    /// [`Behavior::text_input_area`](crate::Behavior::text_input_area).
    pub fn text_input_area(&self, view: &View) -> Option<Rect> {
        let (caret, is_masked) = (self.editor().caret(), self.editor().flow().is_masked());
        (self.is_editable() && !is_masked).then(|| self.caret_in_view(view, caret))
    }

    /// Clears the selection, the undo history and any press, but keeps the text. Call it from
    /// [`Behavior::prepare_for_reuse`](crate::Behavior::prepare_for_reuse).
    pub fn prepare_for_reuse(&self, view: &View) {
        self.end_press();
        self.focused_link.take();
        self.edit(view, |editor| {
            editor.compose("", None);
            editor.select(0, 0);
            editor.clear_history();
        });
    }

    /// Returns the point of `view` at which the top left corner of the whole text lies.
    pub fn origin(&self, view: &View) -> Point {
        let frame = self.text_frame(view);
        frame.origin() - self.editor().flow().viewport().origin()
    }

    pub(super) fn text_frame(&self, view: &View) -> Rect {
        self.delegate.upgrade().map_or(view.bounds(), |delegate| delegate.text_frame(view))
    }

    pub(super) fn is_editable(&self) -> bool {
        self.access() == TextAccess::Editable
    }

    pub(super) fn notify_delegate(&self, notify: impl FnOnce(&dyn TextDelegate)) {
        self.delegate.upgrade().inspect(|delegate| notify(&**delegate));
    }

    pub(super) fn end_press(&self) -> Press {
        self.autoscroll.take();
        self.press.take()
    }

    /// Makes a change that the user asked for, and tells the delegate what changed.
    pub(super) fn edit_for_user(&self, view: &View, scroll: CaretScroll, change: impl FnOnce(&mut TextEditor)) {
        let before = self.editor().selection();
        self.change_editor(view, change);
        let change = self.editor.borrow_mut().take_change();
        let (selection, caret) = (self.editor().selection(), self.editor().caret());
        if change.is_some() || selection != before {
            self.focused_link.take();
        }
        if scroll == CaretScroll::Reveal {
            self.show(view, caret);
        }
        self.restart_caret(view);
        if selection != before {
            self.offer_selection(view);
        }
        if let Some(change) = change {
            self.notify_delegate(|delegate| delegate.text_changed(view, change));
        }
        if selection != before {
            self.notify_delegate(|delegate| delegate.selection_changed(view));
        }
    }

    /// An input method must not carry on with a composition that the change has ended.
    fn change_editor<R>(&self, view: &View, change: impl FnOnce(&mut TextEditor) -> R) -> R {
        let was_composing = self.editor().is_composing();
        let result = change(&mut self.editor.borrow_mut());
        if was_composing && !self.editor().is_composing() {
            view.discard_composition();
        }
        result
    }

    /// Lets a middle click paste what is selected.
    pub(super) fn offer_selection(&self, view: &View) {
        if !self.editor().selected_range().is_empty() && !self.editor().flow().is_masked() {
            let this = self.this.clone();
            view.offer_primary_selection(move |_| this.upgrade()?.editor().selected_text());
        }
    }

    pub(super) fn show(&self, view: &View, position: TextPosition) {
        self.configure(|flow| flow.scroll_to_show(position));
        let rect = self.caret_in_view(view, position);
        self.notify_delegate(|delegate| delegate.reveal(view, rect));
    }

    fn caret_in_view(&self, view: &View, position: TextPosition) -> Rect {
        let frame = self.text_frame(view);
        // The caret is laid out first, since that can move the viewport.
        let (caret, viewport) = (self.editor().flow().caret_rect(position), self.editor().flow().viewport());
        Rect::new(frame.x + caret.x - viewport.x, frame.y + caret.y - viewport.y, CARET_WIDTH, caret.height)
    }

    pub(super) fn restart_caret(&self, view: &View) {
        let shows = self.is_editable() && view.has_focus() && view.is_in_active_window();
        self.caret_is_on.set(shows);
        let (this, weak, mut blinks, time) = (self.this.clone(), view.downgrade(), 0, view.theme().caret_blink_time());
        let blink = move |timer: &Timer| {
            let Some((this, view)) = this.upgrade().zip(weak.upgrade()) else { return };
            if view.theme().caret_blink_time() != time {
                return this.restart_caret(&view);
            }
            blinks += 1;
            this.caret_is_on.set(blinks % 2 == 0);
            this.notify_delegate(|delegate| delegate.redraw(&view));
            if blinks % 2 == 0 && time * blinks >= BLINK_DURATION {
                timer.invalidate();
            }
        };
        self.blink.set((shows && !time.is_zero() && time < BLINK_DURATION).then(|| Timer::every(time).start(blink)));
        self.notify_delegate(|delegate| delegate.redraw(view));
    }
}

/// Whether an edit scrolls to the caret.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CaretScroll {
    Reveal,
    Stay,
}

impl std::fmt::Debug for TextInteraction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TextInteraction").field("access", &self.access()).finish_non_exhaustive()
    }
}
