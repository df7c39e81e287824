//! What views tell screen readers, and what screen readers ask of views.

mod excerpts;
mod text;

use accesskit::{Live, Node, Role};

pub(crate) use self::excerpts::excerpts;
pub(crate) use self::text::{Character, DescribedText, Embedded, Run, Selection};

/// What a view is to a screen reader: an [`accesskit::Node`], to which it dereferences.
///
/// The window fills in the bounds, the children, the focus, whether the view is disabled, and its
/// [accessibility label](crate::View::set_accessibility_label).
#[derive(Clone, Debug)]
pub struct Description {
    pub(crate) node: Node,
    pub(crate) text: Option<DescribedText>,
    pub(crate) is_current: bool,
}

impl Description {
    /// A description with only a role.
    pub fn new(role: Role) -> Self {
        Self { node: Node::new(role), text: None, is_current: false }
    }

    /// Makes `text` the value, to be read by characters, words and paragraphs. The selection runs from the byte `anchor`
    /// to the byte `caret`. Of more than 32 KB only the part around the caret is read, and with [`Role::PasswordInput`]
    /// only bullets.
    ///
    /// [`set_text`](Self::set_text) also tells where lines wrap, and where each character is.
    pub fn set_editable_text(&mut self, text: String, anchor: usize, caret: usize) {
        let selection = Selection { anchor, caret, is_upstream: false };
        let described = DescribedText::plain(&text, selection, self.role() == Role::PasswordInput);
        self.adopt(described, text.len());
    }

    /// Makes the link at `byte` of the [text](Self::set_text) the thing to announce while the view has the focus.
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

    /// Makes this the item to announce while the view that holds it has the focus, as the row at a list's cursor is.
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

/// How soon a screen reader should say some news.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Politeness {
    /// When it has finished what it is saying.
    #[default]
    Polite,
    /// At once. Keep it for errors, and other news that cannot wait.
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

/// A screen reader's request. A view gets those whose [`accesskit::Action`] its description lists.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AccessibilityAction {
    /// Do what a click does. A view that ignores this gets a press and a release in its middle instead.
    Click,
    /// Show what the view holds. A view that ignores this gets [`Click`](Self::Click) instead.
    Expand,
    /// Hide what the view holds. Menus that it has opened close by themselves.
    Collapse,
    /// Raise the value by a step.
    Increment,
    /// Lower the value by a step.
    Decrement,
    /// Take this value.
    SetNumber(f64),
    /// Take this text.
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
