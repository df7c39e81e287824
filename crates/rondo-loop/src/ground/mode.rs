//! Modes and sets of modes.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, LazyLock, Mutex};

use super::sync::lock;

/// Every mode name in the process, indexed by mode.
static NAMES: LazyLock<Mutex<Vec<&'static str>>> =
    LazyLock::new(|| Mutex::new(vec!["common", "default", "tracking", "modal"]));

/// A named subset of a loop's items. A run serves one mode, and the items of the others wait.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mode(u32);

impl Mode {
    /// A label that stands for all the common modes, present and future. It cannot be run.
    pub const COMMON: Self = Self(0);
    /// The mode of a loop at rest, and at first the only common mode.
    pub const DEFAULT: Self = Self(1);
    /// The mode of a scroll or drag gesture.
    pub const TRACKING: Self = Self(2);
    /// The mode of a modal dialog.
    pub const MODAL: Self = Self(3);

    /// The mode with this name, on every thread. The constants are named `common`, `default`, `tracking` and `modal`.
    ///
    /// Each distinct name is kept until the process ends.
    pub fn named(name: &str) -> Self {
        let mut names = lock(&NAMES);
        let index = names.iter().position(|known| *known == name).unwrap_or_else(|| {
            names.push(String::from(name).leak());
            names.len() - 1
        });
        Self(index as u32)
    }

    /// The mode's name.
    pub fn name(self) -> &'static str {
        lock(&NAMES)[self.index()]
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A set of modes, made from one [`Mode`], an array, a slice or an iterator.
#[derive(Clone, PartialEq, Eq)]
pub struct Modes {
    /// A bit for each of the first 64 modes, which is all that most programs name.
    first: u64,
    /// The others. Never `Some` of an empty set, so that equal sets compare equal.
    rest: Option<Arc<BTreeSet<u32>>>,
}

impl Modes {
    /// No mode at all. An item that starts in it does nothing until it is added to one.
    pub const NONE: Self = Self { first: 0, rest: None };
    pub(crate) const COMMON: Self = Self { first: 1 << Mode::COMMON.0, rest: None };

    /// Whether the set names `mode`. [`Mode::COMMON`] is not expanded.
    #[inline]
    pub fn contains(&self, mode: Mode) -> bool {
        match 1u64.checked_shl(mode.0) {
            Some(bit) => self.first & bit != 0,
            None => self.rest.as_ref().is_some_and(|rest| rest.contains(&mode.0)),
        }
    }

    /// Whether the set names no mode.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.first == 0 && self.rest.is_none()
    }

    /// The modes in the set, in the order in which they were first named.
    pub fn iter(&self) -> impl Iterator<Item = Mode> + '_ {
        let first = (0..u64::BITS - self.first.leading_zeros()).filter(|bit| self.first >> bit & 1 != 0);
        first.chain(self.rest.iter().flat_map(|rest| rest.iter().copied())).map(Mode)
    }

    #[inline]
    pub(crate) fn insert(&mut self, mode: Mode) {
        match 1u64.checked_shl(mode.0) {
            Some(bit) => self.first |= bit,
            None => _ = Arc::make_mut(self.rest.get_or_insert_default()).insert(mode.0),
        }
    }

    /// The members that `other` lacks, leaving out the common label.
    pub(crate) fn beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Mode> + 'a {
        self.iter().filter(|&mode| mode != Mode::COMMON && !other.contains(mode))
    }
}

impl fmt::Debug for Modes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl FromIterator<Mode> for Modes {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Mode>>(modes: I) -> Self {
        let mut set = Self::NONE;
        modes.into_iter().for_each(|mode| set.insert(mode));
        set
    }
}

impl From<Mode> for Modes {
    #[inline]
    fn from(mode: Mode) -> Self {
        [mode].into()
    }
}

impl<const N: usize> From<[Mode; N]> for Modes {
    fn from(modes: [Mode; N]) -> Self {
        modes.into_iter().collect()
    }
}

impl From<&[Mode]> for Modes {
    fn from(modes: &[Mode]) -> Self {
        modes.iter().copied().collect()
    }
}

/// A loop's common modes, and the rules by which they shape an item's *membership*: the modes that it is in, plus
/// the common label if it is a common item.
#[derive(Debug)]
pub(crate) struct CommonModes(Modes);

impl CommonModes {
    pub(crate) fn new() -> Self {
        Self([Mode::COMMON, Mode::DEFAULT].into())
    }

    /// Returns false if the mode was common already.
    pub(crate) fn mark(&mut self, mode: Mode) -> bool {
        let new = !self.0.contains(mode);
        self.0.insert(mode);
        new
    }

    /// Whether a block queued for `modes` may run in `mode`.
    #[inline]
    pub(crate) fn matches(&self, modes: &Modes, mode: Mode) -> bool {
        modes.contains(mode) || modes.contains(Mode::COMMON) && self.0.contains(mode)
    }

    /// The membership of an item that starts in `modes`.
    #[inline]
    pub(crate) fn expand(&self, modes: Modes) -> Modes {
        if modes == Modes::COMMON {
            self.0.clone()
        } else if modes.contains(Mode::COMMON) {
            modes.iter().chain(self.0.iter()).collect()
        } else {
            modes
        }
    }

    pub(crate) fn apply(&self, membership: &Modes, change: Change) -> Modes {
        match change {
            Change::Add(mode) => membership.iter().chain(self.expand(mode.into()).iter()).collect(),
            Change::Remove(mode) if !membership.contains(mode) => membership.clone(),
            Change::Remove(mode) => {
                let gone = self.expand(mode.into());
                membership.iter().filter(|&mode| !gone.contains(mode)).collect()
            }
        }
    }
}

/// An edit to an item's membership.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    Add(Mode),
    Remove(Mode),
}
