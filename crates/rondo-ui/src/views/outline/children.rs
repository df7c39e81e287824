//! What an app answers when it is asked for a node's children.

use std::fmt;
use std::pin::Pin;

/// The most nodes that an outline can have loaded at once. Further children are left out, with a warning in the log.
pub const MAX_NODES: usize = 1_000_000_000;

/// The children of a node in an [`OutlineView`](crate::OutlineView): a list, a count, a future, or a failure.
///
/// A `Vec` or an array converts into `Children`. So does a `Result` of one, and the outline then shows an error in
/// place of the children.
///
/// ```
/// # use rondo_ui::Children;
/// let listed: Children<usize> = vec![1, 2, 3].into();
/// let many = Children::indexed(1_000_000, |index| index);
/// let slow: Children<usize> = Children::later(async { vec![1, 2, 3] });
/// ```
pub struct Children<N>(pub(super) Answer<N>);

type IndexOf<N> = dyn Fn(&N) -> Option<usize>;

pub(super) enum Answer<N> {
    Listed(Vec<N>),
    Indexed(usize, Indexer<N>),
    Later(Pin<Box<dyn Future<Output = Children<N>>>>),
    Failed(String),
}

pub(super) struct Indexer<N> {
    pub(super) child_at: Box<dyn Fn(usize) -> N>,
    pub(super) index_of: Option<Box<IndexOf<N>>>,
}

impl<N> Children<N> {
    /// Describes `count` children without creating them. The outline calls `child_at` whenever it needs one.
    ///
    /// `child_at` may be called with any index below the count that the outline last heard of, so tell the outline
    /// about each change straight away. Indexed children that came from a future stay in use until the next future
    /// ends, so give them data of their own that does not shrink.
    pub fn indexed(count: usize, child_at: impl Fn(usize) -> N + 'static) -> Self {
        Self(Answer::Indexed(count, Indexer { child_at: Box::new(child_at), index_of: None }))
    }

    /// Lets the outline find one of these [indexed](Self::indexed) children directly. `index_of` returns the index of a
    /// node, or `None` if the node is not among them.
    ///
    /// Without it, a call that names an indexed node searches all indexed children, unless the node is visible or has
    /// been expanded. This method has no effect on other kinds of children.
    #[must_use]
    pub fn with_index_of(mut self, index_of: impl Fn(&N) -> Option<usize> + 'static) -> Self {
        if let Answer::Indexed(_, indexer) = &mut self.0 {
            indexer.index_of = Some(Box::new(index_of));
        }
        self
    }

    /// Describes children that `future` will return. The outline shows "Loading…" until then.
    ///
    /// The future runs on the main loop, in the common modes. It is dropped if its node is collapsed, removed or
    /// reloaded, or a node above it is collapsed. The outline asks for the children again when they next have to be
    /// shown.
    pub fn later(future: impl Future<Output: Into<Self>> + 'static) -> Self {
        Self(Answer::Later(Box::pin(async { future.await.into() })))
    }

    /// Describes a failure to load the children. The outline shows a row with `message` and a button to try again.
    pub fn failed(message: impl fmt::Display) -> Self {
        Self(Answer::Failed(message.to_string()))
    }
}

impl<N> Default for Children<N> {
    /// No children.
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<N> From<Vec<N>> for Children<N> {
    fn from(nodes: Vec<N>) -> Self {
        Self(Answer::Listed(nodes))
    }
}

impl<N, const COUNT: usize> From<[N; COUNT]> for Children<N> {
    fn from(nodes: [N; COUNT]) -> Self {
        Vec::from(nodes).into()
    }
}

impl<N, T: Into<Self>, E: fmt::Display> From<Result<T, E>> for Children<N> {
    fn from(result: Result<T, E>) -> Self {
        result.map_or_else(Self::failed, Into::into)
    }
}

impl<N> FromIterator<N> for Children<N> {
    fn from_iter<I: IntoIterator<Item = N>>(nodes: I) -> Self {
        Vec::from_iter(nodes).into()
    }
}

impl<N> fmt::Debug for Children<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Answer::Listed(nodes) => write!(f, "Children({} listed)", nodes.len()),
            Answer::Indexed(count, _) => write!(f, "Children({count} indexed)"),
            Answer::Later(_) => f.write_str("Children(later)"),
            Answer::Failed(message) => write!(f, "Children(failed: {message})"),
        }
    }
}
