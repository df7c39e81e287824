//! Sequences of weighted links, which are cut, joined and searched by weight in amortised logarithmic time.
//!
//! Each sequence is a splay tree, named by any of its links. Nothing recurses, and neighbours are found fastest, which
//! is how an outline asks for its rows.

/// An index into the links of all sequences.
pub(super) type Link = usize;

const LEFT: usize = 0;
const RIGHT: usize = 1;

#[derive(Clone, Copy, Default)]
struct SplayNode {
    parent: Option<Link>,
    children: [Option<Link>; 2],
    weight: usize,
    total: usize,
}

#[derive(Default)]
pub(super) struct Sequences(Vec<SplayNode>);

impl Sequences {
    /// Makes `link` a sequence of its own with no weight. No sequence that is still in use may hold it.
    pub(super) fn renew(&mut self, link: Link) {
        self.0.resize(self.0.len().max(link + 1), SplayNode::default());
        self.0[link] = SplayNode::default();
    }

    pub(super) fn weight(&self, link: Link) -> usize {
        self.0[link].weight
    }

    pub(super) fn set_weight(&mut self, link: Link, weight: usize) {
        self.splay(link);
        self.0[link].weight = weight;
        self.sum_up(link);
    }

    /// The weight of all of `link`'s sequence.
    pub(super) fn total(&mut self, link: Link) -> usize {
        self.splay(link);
        self.0[link].total
    }

    /// The weight of the links before `link`.
    pub(super) fn start(&mut self, link: Link) -> usize {
        self.splay(link);
        self.total_below(link, LEFT)
    }

    /// The link of `member`'s sequence that covers `position`, and how far into it that is.
    pub(super) fn find(&mut self, member: Link, mut position: usize) -> Option<(Link, usize)> {
        if position >= self.total(member) {
            return None;
        }
        let mut link = member;
        loop {
            let (before, SplayNode { weight, children, .. }) = (self.total_below(link, LEFT), self.0[link]);
            match position.checked_sub(before) {
                None => link = children[LEFT]?,
                Some(offset) if offset < weight => {
                    self.splay(link);
                    return Some((link, offset));
                }
                Some(offset) => (link, position) = (children[RIGHT]?, offset - weight),
            }
        }
    }

    pub(super) fn first(&mut self, member: Link) -> Link {
        self.splay(member);
        self.outermost(member, LEFT)
    }

    pub(super) fn last(&mut self, member: Link) -> Link {
        self.splay(member);
        self.outermost(member, RIGHT)
    }

    pub(super) fn previous(&mut self, link: Link) -> Option<Link> {
        self.splay(link);
        self.0[link].children[LEFT].map(|below| self.outermost(below, RIGHT))
    }

    pub(super) fn next(&mut self, link: Link) -> Option<Link> {
        self.splay(link);
        self.0[link].children[RIGHT].map(|below| self.outermost(below, LEFT))
    }

    /// Takes the links from `first` to `last` out, as a sequence of their own.
    pub(super) fn cut(&mut self, first: Link, last: Link) {
        if let (Some(before), Some(after)) = (self.split(first, LEFT), self.split(last, RIGHT)) {
            self.join(before, after);
        }
    }

    /// Puts all of `member`'s sequence after `link`.
    pub(super) fn insert_after(&mut self, link: Link, member: Link) {
        let after = self.split(link, RIGHT);
        self.join(link, member);
        after.inspect(|&after| self.join(link, after));
    }

    fn split(&mut self, link: Link, side: usize) -> Option<Link> {
        self.splay(link);
        let part = self.0[link].children[side].take()?;
        self.0[part].parent = None;
        self.sum_up(link);
        Some(part)
    }

    fn join(&mut self, before: Link, after: Link) {
        let last = self.last(before);
        self.splay(after);
        self.attach(last, RIGHT, Some(after));
    }

    fn outermost(&mut self, mut link: Link, side: usize) -> Link {
        while let Some(below) = self.0[link].children[side] {
            link = below;
        }
        self.splay(link);
        link
    }

    fn total_below(&self, link: Link, side: usize) -> usize {
        self.0[link].children[side].map_or(0, |below| self.0[below].total)
    }

    fn sum_up(&mut self, link: Link) {
        self.0[link].total = self.total_below(link, LEFT) + self.0[link].weight + self.total_below(link, RIGHT);
    }

    fn attach(&mut self, parent: Link, side: usize, child: Option<Link>) {
        self.0[parent].children[side] = child;
        child.inspect(|&child| self.0[child].parent = Some(parent));
        self.sum_up(parent);
    }

    fn side(&self, link: Link, parent: Link) -> usize {
        usize::from(self.0[parent].children[RIGHT] == Some(link))
    }

    /// Has `link` take the place of its parent.
    fn rotate(&mut self, link: Link) {
        let Some(parent) = self.0[link].parent else { return };
        let (side, above) = (self.side(link, parent), self.0[parent].parent);
        if let Some(above) = above {
            let side = self.side(parent, above);
            self.0[above].children[side] = Some(link);
        }
        self.0[link].parent = above;
        self.attach(parent, side, self.0[link].children[1 - side]);
        self.attach(link, 1 - side, Some(parent));
    }

    fn splay(&mut self, link: Link) {
        while let Some(parent) = self.0[link].parent {
            if let Some(above) = self.0[parent].parent {
                self.rotate(if self.side(link, parent) == self.side(parent, above) { parent } else { link });
            }
            self.rotate(link);
        }
    }
}
