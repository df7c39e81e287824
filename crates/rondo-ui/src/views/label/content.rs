//! A label's text. A plain label holds only a layout, and gets an editor when it becomes selectable or handles links.

use std::rc::{Rc, Weak};

use accesskit::Role;

use crate::accessibility::Description;
use crate::callback::Slot;
use crate::event::{Event, Response};
use crate::geometry::{Point, Rect, Size};
use crate::paint::Canvas;
use crate::text::{Text, TextEditor, TextFlow, TextLayout, TextStyle};
use crate::tree::{Behavior, FocusPolicy, View};
use crate::views::editing::{TextAccess, TextDelegate, TextInteraction};

#[expect(clippy::large_enum_variant, reason = "nearly all labels are plain, and a box would cost each an allocation")]
pub(super) enum Content {
    Plain(TextLayout),
    /// Both point to the same value. Events and descriptions go through the trait object, so that an app with only plain
    /// labels links neither the editor nor the dictionaries that it needs.
    Interactive(Rc<Interactive>, Rc<dyn Behavior>),
}

/// Text that can be selected, or whose links can be followed.
pub(super) struct Interactive {
    pub(super) text: Rc<TextInteraction>,
    pub(super) on_link: Slot<dyn Fn(String)>,
}

impl Content {
    pub(super) fn interactive(&self) -> Option<Rc<Interactive>> {
        if let Self::Interactive(interactive, _) = self { Some(interactive.clone()) } else { None }
    }

    pub(super) fn behavior(&self) -> Option<Rc<dyn Behavior>> {
        if let Self::Interactive(_, behavior) = self { Some(behavior.clone()) } else { None }
    }

    pub(super) fn make_interactive(&mut self) -> Rc<Interactive> {
        let interactive = match self {
            Self::Interactive(interactive, _) => return interactive.clone(),
            Self::Plain(layout) => {
                let editor =
                    TextEditor::from_flow(std::mem::replace(layout, TextLayout::new("", TextStyle::new())).into());
                Rc::new_cyclic(|this: &Weak<Interactive>| Interactive {
                    text: TextInteraction::new(editor, this.clone()),
                    on_link: Slot::default(),
                })
            }
        };
        *self = Self::Interactive(interactive.clone(), interactive.clone());
        interactive
    }

    pub(super) fn read<R>(&self, read: impl FnOnce(&TextFlow) -> R) -> R {
        match self {
            Self::Plain(layout) => read(layout.flow()),
            Self::Interactive(interactive, _) => read(interactive.text.editor().flow()),
        }
    }

    pub(super) fn configure(&mut self, change: impl FnOnce(&mut TextFlow)) {
        match self {
            Self::Plain(layout) => change(layout.flow_mut()),
            Self::Interactive(interactive, _) => interactive.text.configure(change),
        }
    }

    pub(super) fn text(&self) -> Text {
        self.read(|flow| flow.slice(0..flow.len()))
    }

    pub(super) fn has_text(&self, text: &Text) -> bool {
        match self {
            Self::Plain(layout) => layout.text() == text,
            Self::Interactive(..) => self.read(TextFlow::len) == text.as_str().len() && self.text() == *text,
        }
    }

    pub(super) fn measure(&self, label: &View, max_width: Option<f64>) -> Size {
        match self {
            Self::Plain(layout) => label.measure_text(layout, max_width),
            Self::Interactive(interactive, _) => interactive.measure(label, max_width),
        }
    }

    /// The canvas starts `top` below the label's own.
    pub(super) fn draw(&self, label: &View, canvas: &mut Canvas<'_>, top: f64) {
        match self {
            Self::Plain(layout) => canvas.draw_text(layout, Rect { y: -top, ..label.bounds() }),
            Self::Interactive(interactive, _) => {
                interactive.text.draw_at(label, canvas, interactive.text.origin(label) - Point::new(0.0, top))
            }
        }
    }

    pub(super) fn describe(&self, label: &View) -> Option<Description> {
        let text = Some(self.read(|flow| flow.string(0..flow.len()).into_owned())).filter(|text| !text.is_empty())?;
        let selectable = self.behavior().and_then(|behavior| behavior.describe(label));
        let mut description = selectable.unwrap_or_else(|| Description::new(Role::Label));
        description.set_value(text);
        Some(description)
    }
}

impl Interactive {
    /// Measuring may have left the flow at another width than the label's.
    fn fit(&self, label: &View) {
        self.measure(label, Some(label.bounds().width));
    }

    fn measure(&self, label: &View, width: Option<f64>) -> Size {
        self.text.configure(|flow| {
            label.fit_text(flow, width);
            flow.size()
        })
    }
}

impl Behavior for Interactive {
    fn handle_event(&self, label: &View, event: &Event) -> Response {
        // A label has no caret, so this is how it shows that Tab has reached it.
        let is_unmarked =
            self.text.access() == TextAccess::Selectable && self.text.editor().selected_range().is_empty();
        if *event == Event::FocusGained && label.shows_focus() && is_unmarked {
            self.text.edit(label, TextEditor::select_all);
        }
        self.fit(label);
        self.text.handle_event(label, event)
    }

    fn prepare_for_reuse(&self, label: &View) {
        self.text.prepare_for_reuse(label);
    }

    fn describe(&self, label: &View) -> Option<Description> {
        (self.text.focus_policy() != FocusPolicy::Never).then(|| self.text.describe(label, Role::Label))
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
