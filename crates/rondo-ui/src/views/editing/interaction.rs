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
/// After so long without input the caret stays on, so that an idle app does not wake.
const BLINKING: Duration = Duration::from_secs(10);

/// What the user can do with text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextAccess {
    /// Follow its links. Presses anywhere else go on to the views around it.
    Links,
    /// Also select and copy it.
    Selectable,
    /// Also change it.
    #[default]
    Editable,
}

/// Lets the user select and edit a view's text as in a [`TextField`](crate::TextField): with the pointer, the keys, the
/// clipboards, the context menu, an input method or a screen reader. It also follows links, and blinks the caret.
///
/// Keep one in the view's [`Behavior`](crate::Behavior), which is also its [`TextDelegate`], and forward the methods that
/// have the same name here. The view gives the text its width, font and scale with [`configure`](Self::configure). The
/// manual's page on text has a whole example.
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
    /// It has not moved from this point of the window, and may be a click on a link.
    Still { at: Point, link: Option<TextLink> },
    /// It is selecting, and is at this point of the window.
    Dragging(Point),
    /// A finger, which scrolls if it moves and otherwise places the caret, or any press where only links react.
    Tap { link: Option<TextLink> },
}

impl TextInteraction {
    /// Editable text. Make it inside [`Rc::new_cyclic`], which gives the `delegate`.
    pub fn new(editor: TextEditor, delegate: Weak<dyn TextDelegate>) -> Rc<Self> {
        let (access, press, autoscroll, focused_link, caret_is_on, blink, last_key) = Default::default();
        let editor = RefCell::new(editor);
        Rc::new_cyclic(|this| {
            let this = this.clone();
            Self { this, editor, delegate, access, press, autoscroll, focused_link, caret_is_on, blink, last_key }
        })
    }

    /// Borrows the editor. Let go of it before calling anything else here that changes it.
    pub fn editor(&self) -> Ref<'_, TextEditor> {
        self.editor.borrow()
    }

    /// Changes the text or the selection for the program, and has the view [redrawn](TextDelegate::redraw). The delegate
    /// hears of no change. `change` must not use this interaction.
    pub fn edit<R>(&self, view: &View, change: impl FnOnce(&mut TextEditor) -> R) -> R {
        let result = self.change_editor(view, change);
        if self.editor.borrow_mut().take_change().is_some() {
            self.focused_link.take();
        }
        self.tell(|delegate| delegate.redraw(view));
        result
    }

    /// Changes the settings or the viewport of the layout, as a view does while it is measured, laid out or drawn.
    pub fn configure<R>(&self, change: impl FnOnce(&mut TextFlow) -> R) -> R {
        self.editor.borrow_mut().configure(change)
    }

    /// What the user can do.
    pub fn access(&self) -> TextAccess {
        self.access.get()
    }

    /// Sets what the user can do, and with that the view's cursor.
    pub fn set_access(&self, view: &View, access: TextAccess) {
        view.set_cursor((access != TextAccess::Links).then_some(Cursor::Text));
        if self.access.replace(access) != access {
            view.cancel_paste();
            self.end_press();
            self.edit(view, |editor| editor.compose("", None));
            self.restart_caret(view);
        }
    }

    /// Whether the view takes keys. It is for [`Behavior::focus_policy`](crate::Behavior::focus_policy).
    pub fn focus_policy(&self) -> FocusPolicy {
        match self.access() {
            TextAccess::Editable => FocusPolicy::OnRequest,
            TextAccess::Selectable => FocusPolicy::WhenChosen,
            TextAccess::Links if self.editor().flow().links(0..usize::MAX).is_empty() => FocusPolicy::Never,
            TextAccess::Links => FocusPolicy::OnTab,
        }
    }

    /// Where the caret is, if the text is editable and not masked. It is for
    /// [`Behavior::text_input_area`](crate::Behavior::text_input_area).
    pub fn text_input_area(&self, view: &View) -> Option<Rect> {
        let (caret, is_masked) = (self.editor().caret(), self.editor().flow().is_masked());
        (self.is_editable() && !is_masked).then(|| self.caret_in_view(view, caret))
    }

    /// Forgets the selection, the undo history and any press, and leaves the text. It is for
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

    /// Where in `view` the top left corner of the whole text is.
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

    pub(super) fn tell(&self, tell: impl FnOnce(&dyn TextDelegate)) {
        self.delegate.upgrade().inspect(|delegate| tell(&**delegate));
    }

    pub(super) fn end_press(&self) -> Press {
        self.autoscroll.take();
        self.press.take()
    }

    /// Changes the editor for the user, and tells the delegate what came of it.
    pub(super) fn input(&self, view: &View, sight: Sight, change: impl FnOnce(&mut TextEditor)) {
        let before = self.editor().selection();
        self.change_editor(view, change);
        let change = self.editor.borrow_mut().take_change();
        let (selection, caret) = (self.editor().selection(), self.editor().caret());
        if change.is_some() || selection != before {
            self.focused_link.take();
        }
        if sight == Sight::ShowCaret {
            self.show(view, caret);
        }
        self.restart_caret(view);
        if selection != before {
            self.offer_selection(view);
        }
        if let Some(change) = change {
            self.tell(|delegate| delegate.text_changed(view, change));
        }
        if selection != before {
            self.tell(|delegate| delegate.selection_changed(view));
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
        self.tell(|delegate| delegate.reveal(view, rect));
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
            this.tell(|delegate| delegate.redraw(&view));
            if blinks % 2 == 0 && time * blinks >= BLINKING {
                timer.invalidate();
            }
        };
        self.blink.set((shows && !time.is_zero() && time < BLINKING).then(|| Timer::every(time).start(blink)));
        self.tell(|delegate| delegate.redraw(view));
    }
}

/// Whether input scrolls the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sight {
    ShowCaret,
    Stay,
}

impl std::fmt::Debug for TextInteraction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TextInteraction").field("access", &self.access()).finish_non_exhaustive()
    }
}
