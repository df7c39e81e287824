//! The nodes under a view that has text: its runs, links and pictures.

use accesskit::{Action, Affine, Node, NodeId, Role, TextDirection, TextPosition, TextSelection};

use crate::accessibility::{AccessibilityAction, DescribedText, Embedded, Run};
use crate::geometry::Rect;
use crate::transform::Transform;

pub(super) struct TextNodes {
    text: DescribedText,
    /// It holds the others and has their transform, so that scrolling changes no other node.
    container: NodeId,
    runs: Vec<NodeId>,
    embedded: Vec<NodeId>,
}

impl TextNodes {
    /// What `old` described too keeps its id, so that only what has changed is sent.
    pub(super) fn new(text: DescribedText, old: Option<&Self>, mut new_id: impl FnMut() -> NodeId) -> Self {
        let Some(old) = old else {
            let runs = text.runs.iter().map(|_| new_id()).collect();
            let embedded = text.embedded.iter().map(|_| new_id()).collect();
            return Self { text, container: new_id(), runs, embedded };
        };
        // A run that was edited is still the run that the reader's cursor is in, but another link is another thing.
        let (head, changed, tail) = divide(&old.runs, &old.text.runs, &text.runs, |a, b| a.text == b.text);
        let middle = changed.iter().copied().chain(std::iter::repeat_with(&mut new_id));
        let runs = join(head, middle, tail, text.runs.len());
        let is_same = |a: &Embedded, b: &Embedded| (&a.name, &a.target) == (&b.name, &b.target);
        let (head, _, tail) = divide(&old.embedded, &old.text.embedded, &text.embedded, is_same);
        let embedded = join(head, std::iter::repeat_with(new_id), tail, text.embedded.len());
        Self { text, container: old.container, runs, embedded }
    }

    /// Gives `owner` its text and selection, and returns the new nodes. `to_device` is from the view's coordinates.
    pub(super) fn attach(&self, owner: &mut Node, to_device: Transform) -> impl Iterator<Item = (NodeId, Node)> {
        let (mut container, origin) = (Node::new(Role::GenericContainer), self.text.origin);
        container.set_transform(Affine::new(Transform::translation(origin.x, origin.y).then(to_device).coefficients()));
        container.set_children([&self.runs[..], &self.embedded].concat());
        owner.push_child(self.container);
        if let Some(selection) = self.selection() {
            owner.set_text_selection(selection);
        }
        let is_disabled = owner.is_disabled();
        let runs = self.runs.iter().enumerate().map(|(index, id)| (*id, self.run_node(index)));
        let embedded = self.text.embedded.iter().map(move |each| embedded_node(each, is_disabled));
        runs.chain(self.embedded.iter().copied().zip(embedded)).chain([(self.container, container)])
    }

    pub(super) fn focused_link(&self) -> Option<NodeId> {
        let byte = self.text.focused_link?;
        let index = self.text.embedded.iter().position(|each| each.target.is_some() && each.range.contains(&byte))?;
        Some(self.embedded[index])
    }

    /// What `action` asks of the view, if `id` is one of these nodes.
    pub(super) fn interpret(&self, id: NodeId, action: Action) -> Option<AccessibilityAction> {
        let embedded = self.embedded.iter().position(|each| *each == id).map(|index| &self.text.embedded[index]);
        match action {
            Action::Click => embedded?.target.clone().map(AccessibilityAction::OpenLink),
            Action::ScrollIntoView => {
                let start = embedded.map(|each| each.range.start).or_else(|| Some(self.run(id)?.start));
                start.map(AccessibilityAction::ShowText)
            }
            _ => None,
        }
    }

    /// `None` if a run that it names has gone.
    pub(super) fn select(&self, wanted: TextSelection) -> Option<AccessibilityAction> {
        let byte = |at: TextPosition| Some(self.run(at.node)?.byte(at.character_index));
        // An anchor that lies outside the excerpts stays there while the reader extends the selection.
        let keeps_anchor =
            wanted.anchor != wanted.focus && self.selection().is_some_and(|now| now.anchor == wanted.anchor);
        let anchor = self.text.selection.filter(|_| keeps_anchor).map(|now| now.anchor).or(byte(wanted.anchor))?;
        Some(AccessibilityAction::SelectText { anchor, caret: byte(wanted.focus)? })
    }

    fn run(&self, id: NodeId) -> Option<&Run> {
        self.runs.iter().position(|each| *each == id).map(|index| &self.text.runs[index])
    }

    fn selection(&self) -> Option<TextSelection> {
        let selection = self.text.selection?;
        let position = |byte| {
            let (run, character_index) = self.text.locate(byte, selection.is_upstream && byte == selection.caret);
            TextPosition { node: self.runs[run], character_index }
        };
        Some(TextSelection { anchor: position(selection.anchor), focus: position(selection.caret) })
    }

    fn run_node(&self, index: usize) -> Node {
        let (mut node, run) = (Node::new(Role::TextRun), &self.text.runs[index]);
        node.set_value(&*run.text);
        node.set_character_lengths(&*run.lengths);
        node.set_word_starts(&*run.word_starts);
        node.add_action(Action::ScrollIntoView);
        if self.text.runs[..index].last().is_some_and(|previous| !previous.ends_line) {
            node.set_previous_on_line(self.runs[index - 1]);
        }
        if !run.ends_line {
            node.set_next_on_line(self.runs[index + 1]);
        }
        if let Some(bounds) = run.rects.iter().map(|rect| edges(*rect)).reduce(|a, b| a.union(b)) {
            let rects = run.rects.iter().take(run.lengths.len());
            let position = |rect: &Rect| if run.is_rtl { bounds.x1 - rect.right() } else { rect.x - bounds.x0 };
            node.set_bounds(bounds);
            node.set_text_direction(if run.is_rtl { TextDirection::RightToLeft } else { TextDirection::LeftToRight });
            node.set_character_positions(rects.clone().map(|rect| position(rect) as f32).collect::<Vec<_>>());
            node.set_character_widths(rects.map(|rect| rect.width as f32).collect::<Vec<_>>());
        }
        node
    }
}

fn embedded_node(embedded: &Embedded, is_disabled: bool) -> Node {
    let mut node = Node::new(if embedded.target.is_some() { Role::Link } else { Role::Image });
    node.set_label(&*embedded.name);
    node.add_action(Action::ScrollIntoView);
    if let Some(rect) = embedded.rect {
        node.set_bounds(edges(rect));
    }
    if let Some(target) = &embedded.target {
        node.set_url(&**target);
        node.add_action(Action::Click);
    }
    if is_disabled {
        node.set_disabled();
    }
    node
}

pub(super) fn edges(rect: Rect) -> accesskit::Rect {
    accesskit::Rect::new(rect.x, rect.y, rect.right(), rect.bottom())
}

/// The `ids` of `old`: those with which `new` also begins, those between, and those with which it also ends.
fn divide<'a, T>(
    ids: &'a [NodeId],
    old: &[T],
    new: &[T],
    is_same: impl Fn(&T, &T) -> bool,
) -> (&'a [NodeId], &'a [NodeId], &'a [NodeId]) {
    let head = old.iter().zip(new).take_while(|(a, b)| is_same(a, b)).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| is_same(a, b)).count();
    (&ids[..head], &ids[head..ids.len() - tail], &ids[ids.len() - tail..])
}

fn join(head: &[NodeId], middle: impl Iterator<Item = NodeId>, tail: &[NodeId], count: usize) -> Vec<NodeId> {
    head.iter().copied().chain(middle.take(count - head.len() - tail.len())).chain(tail.iter().copied()).collect()
}
