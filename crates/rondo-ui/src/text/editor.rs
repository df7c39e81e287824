//! One line of text being edited.

use std::cell::RefCell;

use parley::{BoundingBox, PlainEditor, PlainEditorDriver};

use super::TextStyle;
use super::fonts::{base_properties, with_shaper};
use super::glyphs::{self, Mark};
use super::history::{EditKind, History, Selection};
use crate::color::Color;
use crate::geometry::{Rect, Size, clamp_coordinate};
use crate::pixels::{Offset, PixelRect, Scale};

type Driver<'a> = PlainEditorDriver<'a, Color>;

/// A way for the caret to go.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Motion {
    /// One character to the left. In [`delete`](LineEditor::delete), the character before the caret.
    Left,
    /// One character to the right. In [`delete`](LineEditor::delete), the character after the caret.
    Right,
    /// As `Left`, by a word.
    WordLeft,
    /// As `Right`, by a word.
    WordRight,
    /// To the start of the text.
    Start,
    /// To the end of the text.
    End,
    /// To this distance from the text's left edge.
    To(f64),
}

/// The text, selection, composition and undo history behind a [`TextField`](crate::TextField), for views that edit
/// text in their own way. [`Canvas::draw_editor`](crate::Canvas::draw_editor) draws it.
///
/// Each line break that it is given becomes a space. Every other character is kept. Positions in the text are bytes,
/// and lengths are logical pixels from the text's top left corner.
pub struct LineEditor {
    /// In a cell because it is shaped only once somebody looks.
    inner: RefCell<PlainEditor<Color>>,
    history: History,
    scale: Scale,
    revision: u64,
}

impl LineEditor {
    /// An editor with no text.
    pub fn new(style: TextStyle) -> Self {
        let mut inner = PlainEditor::new(1.0);
        base_properties(style).for_each(|property| _ = inner.edit_styles().insert(property));
        Self { inner: RefCell::new(inner), history: History::default(), scale: Scale::ONE, revision: 0 }
    }

    /// Shapes the text for a view's [scale factor](crate::View::scale_factor). Call it before measuring or drawing.
    pub fn set_scale_factor(&mut self, scale_factor: f64) {
        let scale = Scale::new(scale_factor);
        if std::mem::replace(&mut self.scale, scale) != scale {
            self.inner.get_mut().set_scale(scale.factor() as f32);
        }
    }

    /// The text, without what an input method is still composing.
    pub fn text(&self) -> String {
        self.inner.borrow().text().to_string()
    }

    /// Whether there is nothing to show, not even a composition.
    pub fn is_empty(&self) -> bool {
        self.inner.borrow().raw_text().is_empty()
    }

    /// A number that grows with each change to [`text`](Self::text).
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Replaces the text, puts the caret at its end, and forgets the undo history.
    pub fn set_text(&mut self, text: &str) {
        self.history = History::default();
        self.load(&one_line(text), (usize::MAX, usize::MAX));
    }

    /// Types `text` over the selection, or in place of the composition. A run of typing is undone as one.
    pub fn insert(&mut self, text: &str) {
        self.replace(EditKind::Typing, text);
    }

    /// As [`insert`](Self::insert), in an undo step of its own. Empty text deletes the selection.
    pub fn paste(&mut self, text: &str) {
        self.replace(EditKind::Single, text);
    }

    /// Deletes the selection, or if there is none, what `motion` would pass over.
    pub fn delete(&mut self, motion: Motion) {
        let (x, is_collapsed) = (self.device_x(motion), self.inner.borrow().raw_selection().is_collapsed());
        self.edit(EditKind::Deleting, |driver| match motion {
            Motion::Left => backdelete(driver),
            Motion::Right => driver.delete(),
            Motion::WordLeft => driver.backdelete_word(),
            Motion::WordRight => driver.delete_word(),
            Motion::Start | Motion::End | Motion::To(_) => {
                if is_collapsed {
                    extend(driver, motion, x);
                }
                driver.delete_selection();
            }
        });
    }

    /// Shows an input method's provisional text, as [`ImeEvent::Compose`](crate::ImeEvent::Compose) gives it.
    pub fn compose(&mut self, text: &str, cursor: Option<(usize, usize)>) {
        if text.is_empty() {
            return self.drive(|driver| driver.clear_compose());
        }
        let text = one_line(text);
        let cursor = cursor.map(|(start, end)| (text.floor_char_boundary(start), text.floor_char_boundary(end)));
        self.edit(EditKind::Typing, |driver| driver.set_compose(&text, cursor));
    }

    /// Whether an input method's provisional text is showing.
    pub fn is_composing(&self) -> bool {
        self.inner.borrow().is_composing()
    }

    /// Keeps the provisional text as it stands.
    pub fn finish_composing(&mut self) {
        if self.is_composing() {
            self.drive(|driver| driver.finish_compose());
            self.revision += 1;
        }
    }

    /// Takes back the last edit, of up to a thousand.
    pub fn undo(&mut self) {
        self.travel(History::undo);
    }

    /// Makes the last edit that was undone again.
    pub fn redo(&mut self) {
        self.travel(History::redo);
    }

    /// The selection's anchor and its caret, which are equal when nothing is selected.
    pub fn selection(&self) -> (usize, usize) {
        let inner = self.inner.borrow();
        match inner.raw_compose() {
            Some(composition) => (composition.start, composition.start),
            None => (inner.raw_selection().anchor().index(), inner.raw_selection().focus().index()),
        }
    }

    /// The text that is selected, if any is.
    pub fn selected_text(&self) -> Option<String> {
        self.inner.borrow().selected_text().map(String::from)
    }

    /// Selects from `anchor` to `caret`. Each moves back to the nearest place where a caret can be.
    pub fn select(&mut self, anchor: usize, caret: usize) {
        self.navigate(|driver| select(driver, (anchor, caret)));
    }

    /// Selects the word at a distance from the text's left edge.
    pub fn select_word_at(&mut self, x: f64) {
        let x = self.device_x(Motion::To(x));
        self.navigate(|driver| driver.select_word_at_point(x, 1.0));
    }

    /// Moves the caret, and selects nothing.
    pub fn move_caret(&mut self, motion: Motion) {
        let x = self.device_x(motion);
        self.navigate(|driver| match motion {
            Motion::Left => driver.move_left(),
            Motion::Right => driver.move_right(),
            Motion::WordLeft => driver.move_word_left(),
            Motion::WordRight => driver.move_word_right(),
            Motion::Start => driver.move_to_text_start(),
            Motion::End => driver.move_to_text_end(),
            Motion::To(_) => driver.move_to_point(x, 1.0),
        });
    }

    /// Moves the caret, and leaves the anchor.
    pub fn extend_selection(&mut self, motion: Motion) {
        let x = self.device_x(motion);
        self.navigate(|driver| extend(driver, motion, x));
    }

    /// The room that the text takes. An empty text still has the height of a line.
    pub fn size(&self) -> Size {
        let (width, height) = self.drive(|driver| (driver.layout().full_width(), driver.layout().height()));
        Size::new(f64::from(width.ceil()) / self.scale.factor(), f64::from(height.ceil()) / self.scale.factor())
    }

    /// Whether the text starts at its right edge.
    pub fn is_right_to_left(&self) -> bool {
        self.drive(|driver| driver.layout().is_rtl())
    }

    /// Where the caret is. It has no width.
    pub fn caret(&self) -> Rect {
        self.logical(self.drive(|driver| {
            let caret = driver.editor.raw_selection().focus();
            caret.geometry(driver.layout(), 0.0)
        }))
    }

    /// What to highlight. Text of mixed direction can need several rectangles.
    pub fn selection_rects(&self) -> Vec<Rect> {
        let boxes = self.drive(|driver| driver.editor.selection_geometry());
        boxes.into_iter().map(|(bounds, _)| self.logical(bounds)).collect()
    }

    pub(crate) fn for_each_mark(&self, origin: Offset, clip: PixelRect, draw: &mut dyn FnMut(Mark<'_>)) {
        self.drive(|driver| glyphs::for_each_mark(driver.layout(), origin, clip, draw));
    }

    fn drive<R>(&self, work: impl FnOnce(&mut Driver<'_>) -> R) -> R {
        with_shaper(|shaper| {
            let inner = &mut *self.inner.borrow_mut();
            let mut driver = shaper.drive(inner);
            driver.refresh_layout();
            work(&mut driver)
        })
    }

    fn replace(&mut self, kind: EditKind, text: &str) {
        self.edit(kind, |driver| {
            driver.clear_compose();
            driver.insert_or_replace_selection(&one_line(text));
        });
    }

    fn edit(&mut self, kind: EditKind, change: impl FnOnce(&mut Driver<'_>)) {
        let before = self.text();
        self.history.begin(kind, &before, self.selection());
        self.drive(change);
        self.revision += u64::from(self.inner.borrow().text() != before.as_str());
    }

    fn navigate(&mut self, change: impl FnOnce(&mut Driver<'_>)) {
        self.finish_composing();
        let selection = self.selection();
        self.history.end_run(self.inner.get_mut().raw_text(), selection);
        self.drive(change);
    }

    fn travel(&mut self, step: fn(&mut History, &mut String) -> Option<Selection>) {
        self.navigate(|_| {});
        let mut text = self.text();
        if let Some(selection) = step(&mut self.history, &mut text) {
            self.load(&text, selection);
        }
    }

    fn load(&mut self, text: &str, selection: Selection) {
        self.revision += u64::from(self.inner.borrow().text() != text);
        self.inner.get_mut().set_text(text);
        self.drive(|driver| select(driver, selection));
    }

    fn device_x(&self, motion: Motion) -> f32 {
        if let Motion::To(x) = motion { (clamp_coordinate(x) * self.scale.factor()) as f32 } else { 0.0 }
    }

    fn logical(&self, bounds: BoundingBox) -> Rect {
        let [x, y, width, height] =
            [bounds.x0, bounds.y0, bounds.width(), bounds.height()].map(|length| length / self.scale.factor());
        Rect::new(x, y, width, height)
    }
}

fn select(driver: &mut Driver<'_>, (anchor, caret): Selection) {
    let [anchor, caret] = [anchor, caret].map(|byte| driver.editor.raw_text().floor_char_boundary(byte));
    driver.select_byte_range(anchor, caret);
}

/// parley takes a whole emoji, but only half of a flag.
fn backdelete(driver: &mut Driver<'_>) {
    let selection = *driver.editor.raw_selection();
    let before = selection.focus().logical_clusters(driver.layout())[0].map(|cluster| cluster.text_range());
    let is_flag = |text: &str| text.starts_with(|first| matches!(first, '\u{1f1e6}'..='\u{1f1ff}'));
    if let Some(cluster) = before.filter(|_| selection.is_collapsed())
        && driver.editor.raw_text().get(cluster.clone()).is_some_and(is_flag)
    {
        driver.select_byte_range(cluster.start, cluster.end);
    }
    driver.backdelete();
}

fn extend(driver: &mut Driver<'_>, motion: Motion, x: f32) {
    match motion {
        Motion::Left => driver.select_left(),
        Motion::Right => driver.select_right(),
        Motion::WordLeft => driver.select_word_left(),
        Motion::WordRight => driver.select_word_right(),
        Motion::Start => driver.select_to_text_start(),
        Motion::End => driver.select_to_text_end(),
        Motion::To(_) => driver.extend_selection_to_point(x, 1.0),
    }
}

fn one_line(text: &str) -> String {
    text.replace("\r\n", " ").replace(['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'], " ")
}
