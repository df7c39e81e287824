//! The methods of a text view.

use std::ops::{Range, RangeBounds, RangeInclusive};
use std::rc::Rc;

use super::state::{State, SubmitKey};
use crate::color::Color;
use crate::error::Error;
use crate::geometry::{Insets, Point, Rect};
use crate::text::{Text, TextAlignment, TextChange, TextEditor, TextFlow, TextStyle, byte_range};
use crate::tree::View;
use crate::view_handle::view_handle;
use crate::views::controls::Saving;
use crate::views::editing::{FieldAction, TextAccess};
use crate::views::scroll::{ScrollAxes, Scrollable};

/// Longer text is not kept a second time just so that a reused cell can go back to it.
const MAX_DRAFT_BYTES: usize = 64 << 10;

/// A scrolling view of many lines of plain or styled text, to read or to edit.
///
/// ```
/// # use rondo_ui::{TextView, bind};
/// let composer = TextView::new();
/// composer.set_placeholder("Message");
/// composer.set_visible_lines(1..=6);
/// composer.on_submit(bind(&composer, |composer: &TextView, message: String| {
///     println!("sending {message}");
///     composer.set_text("");
/// }));
/// ```
///
/// The view lays out only the visible lines, so typing stays fast in a text of many megabytes. It keeps every character
/// that it is given, including the kind of each line break.
///
/// Ranges count the bytes of the text, without any text that an input method is still composing. A range is cut at the
/// end of the text, and a bound inside a character moves to the start of that character. Methods that change the text
/// or the selection call no handler, except [`perform`](Self::perform).
#[derive(Clone)]
pub struct TextView {
    scrollable: Scrollable,
    state: Rc<State>,
}

view_handle!(TextView, scrollable: Scrollable, state);

impl Default for TextView {
    fn default() -> Self {
        Self::new()
    }
}

/// The text.
impl TextView {
    /// Makes an empty view that is editable, wraps its lines and has a border.
    pub fn new() -> Self {
        let state = State::new();
        let view = View::with_behavior(state.clone());
        state.lines_view.set_interactive(false);
        view.add_subview(&state.lines_view);
        state.text.set_access(&view, TextAccess::Editable);
        Self { scrollable: Scrollable::new(view, &state.scroller, ScrollAxes::Both), state }
    }

    /// A copy of all of the text.
    pub fn text(&self) -> String {
        self.state.text.editor().text()
    }

    /// A copy of `range`, with its styles, links and images.
    pub fn text_in(&self, range: impl RangeBounds<usize>) -> Text {
        self.state.text.editor().text_in(byte_range(range))
    }

    /// The length of the text in bytes.
    pub fn len(&self) -> usize {
        self.state.text.editor().len()
    }

    /// Whether there is no text.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Replaces the text.
    ///
    /// If the text differs, the view scrolls to the start and puts the caret there. It also clears the highlights and
    /// the undo history, and [cancels](View::cancel_paste) a pending paste.
    ///
    /// When a list [fills the view's cell again](View::refill), the view keeps the user's unsaved text as a
    /// [`TextField`](crate::TextField::set_text) does.
    pub fn set_text(&self, text: impl Into<Text>) {
        let (text, state) = (text.into(), &self.state);
        let given = if text.as_str().len() <= MAX_DRAFT_BYTES { text.as_str().to_owned() } else { String::new() };
        if text.as_str().len() != self.len() || text != self.text_in(..) {
            if self.keeps_draft(text.as_str()) {
                return;
            }
            self.cancel_paste();
            self.edit(|editor| {
                editor.set_text(text);
                editor.select(0, 0);
            });
            state.follow_viewport();
        }
        state.is_edited.set(false);
        state.draft.borrow_mut().set_given(&given, state.text.editor().revision());
    }

    /// Replaces `range` with `text`. The selection and the scroll position stay with the text that they were on. In an
    /// editable view, the user can undo this as one step.
    pub fn replace_range(&self, range: impl RangeBounds<usize>, text: impl Into<Text>) {
        let (range, text) = (byte_range(range), text.into());
        self.edit(|editor| editor.replace(range, text));
    }

    /// Adds `text` at the end, as [`replace_range`](Self::replace_range) would.
    pub fn append(&self, text: impl Into<Text>) {
        self.replace_range(self.len().., text);
    }

    /// Replaces the selection with `text`, puts the caret after it, and scrolls to the caret.
    pub fn replace_selection(&self, text: impl Into<Text>) {
        let (range, text) = (self.selection(), text.into());
        let end = range.start + text.as_str().len();
        self.replace_range(range, text);
        self.set_selection(end..end);
        self.scroll_to_range(end..end);
    }

    /// Changes the styles or links of `range`. `change` gets a copy of that range, whose bytes count from zero. In an
    /// editable view, the user can undo this as one step.
    pub fn restyle(&self, range: impl RangeBounds<usize>, change: impl FnOnce(&mut Text)) {
        let range = byte_range(range);
        let mut restyled = self.text_in(range.clone());
        change(&mut restyled);
        self.edit(|editor| editor.restyle(range, |text| *text = restyled));
    }

    /// The style that typed text will get. It is the style of the first selected character, or of the character before
    /// the caret.
    pub fn typing_style(&self) -> TextStyle {
        self.state.text.editor().typing_style()
    }

    /// Sets the style of the text that is typed next. Moving the caret resets it.
    pub fn set_typing_style(&self, style: TextStyle) {
        self.edit(|editor| editor.set_typing_style(style));
    }

    /// Replaces the highlights, which are colours behind ranges such as the matches of a search. They move with the
    /// text as it is edited, but are not part of it.
    pub fn set_highlights(&self, highlights: impl IntoIterator<Item = (Range<usize>, Color)>) {
        let highlights: Vec<_> = highlights.into_iter().collect();
        self.state.text.edit(self, |editor| editor.set_highlights(highlights));
    }

    /// Whether there is an edit to undo.
    pub fn can_undo(&self) -> bool {
        self.state.text.editor().can_undo()
    }

    /// Whether there is an edit to redo.
    pub fn can_redo(&self) -> bool {
        self.state.text.editor().can_redo()
    }

    /// Performs `action` as if the user had pressed its key, and so calls the handlers. Use it for a toolbar's Undo or
    /// Paste.
    pub fn perform(&self, action: FieldAction<'_>) {
        self.state.text.perform(self, action);
    }

    fn edit(&self, change: impl FnOnce(&mut TextEditor)) {
        let is_editable = self.is_editable();
        self.state.text.edit(self, |editor| {
            change(editor);
            if !is_editable {
                editor.clear_history();
            }
        });
        self.state.invalidate_height(self);
    }

    fn keeps_draft(&self, text: &str) -> bool {
        let state = &self.state;
        let only_changes = state.on_change.get().is_some() && state.on_submit.get().is_none();
        let saving = if only_changes { Saving::OnEachChange } else { Saving::WhenDone };
        state.is_edited.get() && state.draft.borrow().keeps_edit(self, text, state.text.editor().revision(), saving)
    }
}

/// The selection, and where things are.
impl TextView {
    /// The selected bytes. With no selection, this is an empty range at the caret.
    pub fn selection(&self) -> Range<usize> {
        self.state.text.editor().selected_range()
    }

    /// Selects `range`, with the caret at its end. It does not scroll.
    pub fn set_selection(&self, range: impl RangeBounds<usize>) {
        let range = byte_range(range);
        self.edit(|editor| {
            editor.compose("", None);
            editor.select(range.start, range.end);
        });
    }

    /// The text that is selected, if any is.
    pub fn selected_text(&self) -> Option<String> {
        self.state.text.editor().selected_text()
    }

    /// Scrolls just far enough to show `range`, before the next frame. If the range does not fit, its start shows.
    pub fn scroll_to_range(&self, range: impl RangeBounds<usize>) {
        self.state.follow_viewport();
        self.state.sync.borrow_mut().range = Some(byte_range(range));
        self.set_needs_layout();
    }

    /// The bytes of the visible lines, as of the last layout.
    pub fn visible_range(&self) -> Range<usize> {
        let editor = self.state.text.editor();
        let range = if editor.flow().has_viewport() { editor.flow().visible_range() } else { 0..0 };
        editor.in_text(range.start)..editor.in_text(range.end)
    }

    /// Returns the caret position that is nearest to `point` of this view, as of the last layout.
    pub fn byte_at(&self, point: Point) -> usize {
        let (point, editor) = (point - self.state.text.origin(self), self.state.text.editor());
        editor.in_text(editor.flow().position_at(point).byte)
    }

    /// Returns the rectangle of a caret at `byte` in this view, as of the last layout. For text far from the visible
    /// lines it is an estimate.
    pub fn caret_rect(&self, byte: usize) -> Rect {
        let byte = self.state.text.editor().in_flow(byte..byte).start;
        let rect = self.state.text.editor().flow().caret_rect(byte.into());
        Rect::at(rect.origin() + self.state.text.origin(self), rect.size())
    }
}

/// Appearance and behaviour.
impl TextView {
    /// Whether the user can change the text.
    pub fn is_editable(&self) -> bool {
        self.state.text.access() == TextAccess::Editable
    }

    /// Sets whether the user can change the text. Either way, it can be selected and copied.
    pub fn set_editable(&self, is_editable: bool) {
        self.state.text.set_access(self, if is_editable { TextAccess::Editable } else { TextAccess::Selectable });
        self.set_needs_display();
    }

    /// Sets the style of text outside any span.
    pub fn set_style(&self, style: TextStyle) {
        self.configure(|flow| flow.set_style(style));
    }

    /// Sets the horizontal alignment of the lines.
    pub fn set_alignment(&self, alignment: TextAlignment) {
        self.configure(|flow| flow.set_alignment(alignment));
    }

    /// Sets whether lines wrap at the view's width. If they do not, the view also scrolls sideways.
    pub fn set_wraps(&self, wraps: bool) {
        self.configure(|flow| flow.set_wraps(wraps));
    }

    /// Sets the hint that shows while the view is empty. Screen readers also use it as the name of a view that has no
    /// accessibility label.
    pub fn set_placeholder(&self, placeholder: &str) {
        self.state.placeholder.replace(placeholder.into());
        self.configure(|_| {});
    }

    /// Sets the fewest and the most lines that the view asks to be tall enough for. Between them it grows with its
    /// text, and beyond them it scrolls.
    ///
    /// The default is `5..=5`. Use `1..=6` for a chat's composer, or `1..=usize::MAX` for a view that never scrolls.
    pub fn set_visible_lines(&self, lines: RangeInclusive<usize>) {
        let fewest = (*lines.start()).max(1);
        self.state.line_range.set((fewest, fewest.max(*lines.end())));
        self.invalidate_size();
    }

    /// Sets the padding around the text. By default it follows the theme.
    pub fn set_insets(&self, insets: impl Into<Insets>) {
        self.state.insets.set(Some(insets.into()));
        self.configure(|_| {});
    }

    /// Sets whether the view has the border and the background of a field.
    pub fn set_bordered(&self, is_bordered: bool) {
        self.state.is_bordered.set(is_bordered);
        self.set_needs_layout();
        self.set_needs_display();
    }

    /// Sets whether Tab types a tab instead of moving the focus. Shift+Tab always moves the focus.
    pub fn set_accepts_tab(&self, accepts: bool) {
        self.state.accepts_tab.set(accepts);
    }

    /// Sets which key calls the [submit handler](Self::on_submit).
    pub fn set_submit_key(&self, key: SubmitKey) {
        self.state.submit_key.set(key);
    }

    fn configure(&self, change: impl FnOnce(&mut TextFlow)) {
        self.state.text.configure(change);
        self.state.forget_style();
        self.invalidate_size();
        self.set_needs_layout();
    }
}

/// Handlers. Each runs as a [button's handler](crate::Button::on_click) does.
impl TextView {
    /// Calls `handler` after each change that the user makes. It gets the range that changed, which you can read with
    /// [`text_in`](Self::text_in).
    pub fn on_change(&self, handler: impl Fn(TextChange) + 'static) {
        self.state.on_change.set(Rc::new(handler));
    }

    /// Calls `handler` with the selection after the user has changed it or moved the caret.
    pub fn on_selection_change(&self, handler: impl Fn(Range<usize>) + 'static) {
        self.state.on_selection_change.set(Rc::new(handler));
    }

    /// Calls `handler` with the text when the user presses the [submit key](Self::set_submit_key), which is Enter by
    /// default. Without a handler, Enter inserts a line break.
    pub fn on_submit(&self, handler: impl Fn(String) + 'static) {
        self.state.on_submit.set(Rc::new(handler));
    }

    /// Calls `handler` with the target of a link that the user follows.
    ///
    /// In read-only text the user clicks the link, or presses Tab and Enter. In editable text the user clicks with the
    /// command key held, or presses Alt+Enter with the caret in the link.
    pub fn on_link(&self, handler: impl Fn(String) + 'static) {
        self.state.on_link.set(Rc::new(handler));
    }

    /// Calls `handler` when a paste fails, which leaves the text unchanged. Without a handler, the error is logged.
    pub fn on_paste_error(&self, handler: impl Fn(Error) + 'static) {
        self.state.on_paste_error.set(Rc::new(handler));
    }
}
