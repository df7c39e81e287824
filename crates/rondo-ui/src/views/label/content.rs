//! A label's text. A plain label holds only a layout, and gets an editor when it becomes selectable or handles links.

use std::rc::{Rc, Weak};

use accesskit::Role;

use crate::accessibility::Description;
use crate::callback::Slot;
use crate::geometry::{Point, Rect, Size};
use crate::paint::Canvas;
use crate::text::{Text, TextEditor, TextFlow, TextLayout, TextStyle};
use crate::tree::{FocusPolicy, View};
use crate::views::editing::{TextDelegate, TextInteraction};

#[expect(clippy::large_enum_variant, reason = "nearly all labels are plain, and a box would cost each an allocation")]
pub(super) enum Content {
    Plain(TextLayout),
    Interactive(Rc<Interactive>),
}

/// Text that can be selected, or whose links can be followed.
pub(super) struct Interactive {
    pub(super) text: Rc<TextInteraction>,
    pub(super) on_link: Slot<dyn Fn(String)>,
}

impl Content {
    pub(super) fn interactive(&self) -> Option<Rc<Interactive>> {
        if let Self::Interactive(interactive) = self { Some(interactive.clone()) } else { None }
    }

    pub(super) fn make_interactive(&mut self) -> Rc<Interactive> {
        let interactive = match self {
            Self::Interactive(interactive) => return interactive.clone(),
            Self::Plain(layout) => {
                let editor =
                    TextEditor::from_flow(std::mem::replace(layout, TextLayout::new("", TextStyle::new())).into());
                Rc::new_cyclic(|this: &Weak<Interactive>| Interactive {
                    text: TextInteraction::new(editor, this.clone()),
                    on_link: Slot::default(),
                })
            }
        };
        *self = Self::Interactive(interactive.clone());
        interactive
    }

    pub(super) fn read<R>(&self, read: impl FnOnce(&TextFlow) -> R) -> R {
        match self {
            Self::Plain(layout) => read(layout.flow()),
            Self::Interactive(interactive) => read(interactive.text.editor().flow()),
        }
    }

    pub(super) fn configure(&mut self, change: impl FnOnce(&mut TextFlow)) {
        match self {
            Self::Plain(layout) => change(layout.flow_mut()),
            Self::Interactive(interactive) => interactive.text.configure(change),
        }
    }

    pub(super) fn text(&self) -> Text {
        self.read(|flow| flow.slice(0..flow.len()))
    }

    pub(super) fn has_text(&self, text: &Text) -> bool {
        match self {
            Self::Plain(layout) => layout.text() == text,
            Self::Interactive(_) => self.read(TextFlow::len) == text.as_str().len() && self.text() == *text,
        }
    }

    pub(super) fn measure(&self, label: &View, max_width: Option<f64>) -> Size {
        match self {
            Self::Plain(layout) => label.measure_text(layout, max_width),
            Self::Interactive(interactive) => interactive.measure(label, max_width),
        }
    }

    /// The canvas starts `top` below the label's own.
    pub(super) fn draw(&self, label: &View, canvas: &mut Canvas<'_>, top: f64) {
        match self {
            Self::Plain(layout) => canvas.draw_text(layout, Rect { y: -top, ..label.bounds() }),
            Self::Interactive(interactive) => {
                interactive.text.draw_at(label, canvas, interactive.text.origin(label) - Point::new(0.0, top))
            }
        }
    }

    pub(super) fn describe(&self, label: &View) -> Option<Description> {
        let text = Some(self.read(|flow| flow.string(0..flow.len()).into_owned())).filter(|text| !text.is_empty())?;
        let interactive =
            self.interactive().filter(|interactive| interactive.text.focus_policy() != FocusPolicy::Never);
        let mut description = interactive
            .map_or_else(|| Description::new(Role::Label), |interactive| interactive.text.describe(label, Role::Label));
        description.set_value(text);
        Some(description)
    }
}

impl Interactive {
    /// Measuring may have left the flow at another width than the label's.
    pub(super) fn fit(&self, label: &View) {
        self.measure(label, Some(label.bounds().width));
    }

    fn measure(&self, label: &View, width: Option<f64>) -> Size {
        self.text.configure(|flow| {
            label.fit_text(flow, width);
            flow.size()
        })
    }
}

impl TextDelegate for Interactive {
    fn text_frame(&self, label: &View) -> Rect {
        self.fit(label);
        let editor = self.text.editor();
        Rect { y: editor.flow().top_when_centered(label.bounds().height), ..editor.flow().viewport() }
    }

    fn redraw(&self, label: &View) {
        redraw(label);
    }

    fn open_link(&self, _: &View, target: &str) {
        self.on_link.get().inspect(|handler| handler(target.into()));
    }
}

pub(super) fn redraw(label: &View) {
    label.set_needs_display();
    label.subviews().iter().for_each(View::set_needs_display);
}
