//! Finds what live regions announce, and passes it to screen readers that ignore announcements.

use std::time::Duration;

use accesskit::{Live, Node, NodeId, Role};
use rondo_loop::Timer;
use rustc_hash::FxHashMap;

/// Orca must have read a new focus before its description changes. Otherwise it announces twice, or not at all.
const SETTLING_TIME: Duration = Duration::from_millis(400);

pub(super) type Nodes = FxHashMap<NodeId, Node>;

pub(super) fn name(node: &Node) -> Option<&str> {
    if node.role() == Role::Label { node.value() } else { node.label() }.filter(|name| !name.is_empty())
}

/// What AccessKit announces on the way from `old` to `new`: each name in a live region that is new or has changed.
pub(super) fn spoken(root: NodeId, old: &Nodes, new: &Nodes) -> Vec<String> {
    let (mut news, mut waiting) = (Vec::new(), vec![(root, Live::Off)]);
    while let Some((id, inherited)) = waiting.pop() {
        let Some(node) = new.get(&id) else { continue };
        let live = node.live().unwrap_or(inherited);
        if live != Live::Off {
            news.extend(name(node).filter(|now| old.get(&id).and_then(name) != Some(now)).map(String::from));
        }
        waiting.extend(node.children().iter().rev().map(|child| (*child, live)));
    }
    news
}

/// Orca before version 45 ignores announcements, but speaks the focused node's description when it changes. So for that
/// reader, the announcement replaces the description until the focus moves on.
#[derive(Default)]
pub(super) struct FallbackAnnouncer {
    current: Option<FallbackAnnouncement>,
    waiting: Vec<String>,
    /// It runs while the focus is new.
    settling: Option<Timer>,
}

struct FallbackAnnouncement {
    node: NodeId,
    text: String,
    own_description: Option<String>,
}

impl FallbackAnnouncer {
    /// `describe_again` asks for another update.
    pub(super) fn follow_focus(&mut self, describe_again: impl FnOnce() + 'static) {
        self.settling = Some(Timer::after(SETTLING_TIME).label("announcement").start_once(describe_again));
    }

    pub(super) fn tell(&mut self, news: &[String], focus: NodeId, old_focus: Option<NodeId>, nodes: &mut Nodes) {
        let own = |id| nodes.get(&id).and_then(Node::description);
        // Keep it for one update after the focus moves. Otherwise Orca would speak the restored description as the
        // focus leaves.
        let is_kept =
            |it: &FallbackAnnouncement| Some(it.node) == old_focus && own(it.node) == it.own_description.as_deref();
        self.current = self.current.take().filter(is_kept);
        self.waiting.extend_from_slice(news);
        if !self.waiting.is_empty() && !self.settling.as_ref().is_some_and(Timer::is_valid) {
            let mut text = std::mem::take(&mut self.waiting).join("\n");
            if self.current.as_ref().is_some_and(|last| last.text == text) {
                // Only a change is passed on.
                text.push(' ');
            }
            self.current =
                Some(FallbackAnnouncement { node: focus, text, own_description: own(focus).map(String::from) });
        }
        if let Some(current) = &self.current {
            nodes.entry(current.node).and_modify(|node| node.set_description(&*current.text));
        }
    }
}
