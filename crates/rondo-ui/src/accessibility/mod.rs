//! What views tell screen readers, and what screen readers ask of views.

mod excerpts;
mod text;

use accesskit::{Live, Node, Role};

pub(crate) use self::excerpts::excerpts;
pub(crate) use self::text::{Character, DescribedText, Embedded, Run, Selection};

/// Describes a view to screen readers. Return one from [`Behavior::describe`](crate::Behavior::describe).
///
/// It dereferences to an [`accesskit::Node`], whose setters you use to fill it in.
///
/// ```
/// use rondo_ui::Description;
/// use rondo_ui::accesskit::{Action, Role};
///
/// let mut description = Description::new(Role::Slider);
/// description.set_numeric_value(3.0);
/// description.add_action(Action::Increment);
/// ```
///
/// Rondo adds the view's bounds, its children, its focus, whether it is disabled, and its [accessibility
/// label](crate::View::set_accessibility_label).
#[derive(Clone, Debug)]
pub struct Description {
    pub(crate) node: Node,
    pub(crate) text: Option<DescribedText>,
    pub(crate) is_current: bool,
}

impl Description {
    /// Creates a description that has only a role.
    pub fn new(role: Role) -> Self {
        Self { node: Node::new(role), text: None, is_current: false }
    }

    /// Sets `text` as the view's value, so that a screen reader can move through it by character, word and paragraph.
    ///
    /// The selection runs from the byte offset `anchor` to the byte offset `caret`. If the text is longer than 32 KB,
    /// only the part around the caret is described. With [`Role::PasswordInput`], every character is described as a
    /// bullet.
    ///
    /// To describe line wrapping and the position of each character too, use [`set_text`](Self::set_text).
    pub fn set_editable_text(&mut self, text: String, anchor: usize, caret: usize) {
        let selection = Selection { anchor, caret, is_upstream: false };
        let described = DescribedText::plain(&text, selection, self.role() == Role::PasswordInput);
        self.adopt(described, text.len());
    }

    /// Makes screen readers announce the link at the offset `byte` of the [text](Self::set_text) while the view has the
    /// focus.
    pub fn set_focused_link(&mut self, byte: usize) {
        self.text.iter_mut().for_each(|text| text.focused_link = Some(byte));
    }

    /// `length` is that of all of the view's text.
    pub(crate) fn adopt(&mut self, text: DescribedText, length: usize) {
        if text.is_whole(length) {
            self.node.set_value(text.runs.iter().map(|run| &*run.text).collect::<String>());
        }
        self.text = Some(text);
    }

    /// Marks this view as the current item of its container, like the row at a list's cursor. Screen readers announce
    /// it while the container has the focus.
    pub fn set_current(&mut self) {
        self.is_current = true;
    }

    /// The words that a user would call the view by.
    pub(crate) fn name(&self) -> Option<&str> {
        let text = self.node.value().filter(|_| self.node.role() == Role::Label);
        self.node.label().or(text).or(self.node.placeholder())
    }
}

impl std::ops::Deref for Description {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.node
    }
}

impl std::ops::DerefMut for Description {
    fn deref_mut(&mut self) -> &mut Node {
        &mut self.node
    }
}

/// How urgently a screen reader speaks an announcement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Politeness {
    /// After it has finished what it is saying.
    #[default]
    Polite,
    /// At once, interrupting other speech. Reserve this for errors and other urgent messages.
    Assertive,
}

impl From<Politeness> for Live {
    fn from(politeness: Politeness) -> Self {
        match politeness {
            Politeness::Polite => Self::Polite,
            Politeness::Assertive => Self::Assertive,
        }
    }
}

/// A request from a screen reader. A view receives a request if its description lists the matching
/// [`accesskit::Action`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AccessibilityAction {
    /// Do what a click would do. If the view ignores this, it gets a press and a release at its centre instead.
    Click,
    /// Show the view's collapsed content. If the view ignores this, it gets [`Click`](Self::Click) instead.
    Expand,
    /// Collapse the view's content. Rondo closes any menus that the view has opened.
    Collapse,
    /// Raise the value by a step.
    Increment,
    /// Lower the value by a step.
    Decrement,
    /// Set the value to this number.
    SetNumber(f64),
    /// Set the value to this text.
    SetText(String),
    /// Select text.
    SelectText {
        /// The byte at which the selection starts.
        anchor: usize,
        /// The byte at which it ends, before or after the anchor.
        caret: usize,
    },
    /// Open the link in the [text](Description::set_text) that has this target.
    OpenLink(String),
    /// Scroll so that the text at this byte shows.
    ShowText(usize),
    /// Scroll a page towards the start.
    ScrollBackward,
    /// Scroll a page towards the end.
    ScrollForward,
}
