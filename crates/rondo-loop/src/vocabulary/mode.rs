//! Modes and sets of modes.

use std::sync::{LazyLock, Mutex};
use std::{fmt, iter};

use crate::sync::lock;

/// Every mode name in the process, indexed by mode.
static NAMES: LazyLock<Mutex<Vec<&'static str>>> =
    LazyLock::new(|| Mutex::new(vec!["common", "default", "tracking", "modal"]));

/// The index of `value` in `table`, to which `keep`'s copy is added if it is new.
fn intern<T: PartialEq + ?Sized>(
    table: &Mutex<Vec<&'static T>>,
    value: &T,
    keep: impl FnOnce() -> &'static T,
) -> usize {
    let mut table = lock(table);
    table.iter().position(|known| *known == value).unwrap_or_else(|| {
        table.push(keep());
        table.len() - 1
    })
}

/// A named group of a loop's items. A run serves the items of one mode, and all other items wait.
///
/// Modes let you pause work without cancelling it. `rondo-ui` runs [`TRACKING`](Self::TRACKING) while the user scrolls,
/// so an item that is only in [`DEFAULT`](Self::DEFAULT) pauses until the scroll is over.
///
/// ```
/// use rondo_loop::{AfterSource, Mode, RunLoop, Timer};
/// use std::time::Duration;
///
/// let timer = Timer::after(Duration::ZERO).in_modes(Mode::DEFAULT).start_once(|| println!("at rest"));
/// RunLoop::current().run_in_mode(Mode::TRACKING, Duration::ZERO, AfterSource::Continue);
/// assert!(timer.is_valid()); // It has not fired yet.
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mode(u32);

impl Mode {
    /// Stands for all of a loop's *common modes*, present and future. It is not a mode that can be run.
    ///
    /// Items that name no mode join the common modes. At first those are only [`DEFAULT`](Self::DEFAULT), and
    /// [`RunLoop::add_common_mode`](crate::RunLoop::add_common_mode) adds more. `rondo-ui` adds
    /// [`TRACKING`](Self::TRACKING) and [`MODAL`](Self::MODAL).
    pub const COMMON: Self = Self(0);
    /// The mode that a loop normally runs in.
    pub const DEFAULT: Self = Self(1);
    /// The mode that `rondo-ui` runs while the user scrolls, drags or has a menu open.
    pub const TRACKING: Self = Self(2);
    /// The mode that `rondo-ui` runs while it waits for a modal dialog.
    pub const MODAL: Self = Self(3);

    /// Returns the mode with this name, which is the same on every thread. The constants are named `common`, `default`,
    /// `tracking` and `modal`.
    ///
    /// Each distinct name is kept in memory until the process ends.
    pub fn named(name: &str) -> Self {
        Self(intern(&NAMES, name, || String::from(name).leak()) as u32)
    }

    /// Returns the mode's name.
    pub fn name(self) -> &'static str {
        lock(&NAMES)[self.index()]
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn from_index(index: usize) -> Self {
        Self(index as u32)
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

/// The distinct sets that name a mode beyond a word's bits, each sorted. They are kept until the process ends.
static LARGE_SETS: Mutex<Vec<&'static [u32]>> = Mutex::new(Vec::new());

/// A set of modes, made from one [`Mode`], an array, a slice or an iterator.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Modes(
    /// A bit for each of the first 63 modes, which is all that most programs name. Otherwise `LARGE`, and an index
    /// into `LARGE_SETS`.
    u64,
);

impl Modes {
    /// No mode at all. An item that starts in it does nothing until it is added to one.
    pub const NONE: Self = Self(0);
    pub(crate) const COMMON: Self = Self(1 << Mode::COMMON.0);
    const BITS: u32 = u64::BITS - 1;
    const LARGE: u64 = 1 << Self::BITS;

    /// Returns whether `mode` itself is in the set. [`Mode::COMMON`] is not expanded into the common modes.
    #[inline]
    pub fn contains(self, mode: Mode) -> bool {
        if self.0 < Self::LARGE { mode.0 < Self::BITS && self.0 >> mode.0 & 1 != 0 } else { self.search(mode) }
    }

    #[cold]
    fn search(self, mode: Mode) -> bool {
        self.iter().any(|member| member == mode)
    }

    /// Returns whether the set has no mode.
    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// Returns the modes in the set, in the order in which the process first named them.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Mode> {
        let (mut bits, large) = if self.0 < Self::LARGE { (self.0, &[][..]) } else { (0, self.large_members()) };
        let mut large = large.iter().copied();
        iter::from_fn(move || {
            let lowest = (bits != 0).then(|| bits.trailing_zeros());
            bits &= bits.wrapping_sub(1);
            lowest.or_else(|| large.next()).map(Mode)
        })
    }

    /// The members, leaving out the common label.
    #[inline]
    pub(crate) fn runnable(self) -> impl Iterator<Item = Mode> {
        self.iter().filter(|&mode| mode != Mode::COMMON)
    }

    #[cold]
    fn large_members(self) -> &'static [u32] {
        lock(&LARGE_SETS)[(self.0 - Self::LARGE) as usize]
    }

    #[cold]
    fn large(mut members: Vec<u32>) -> Self {
        members.sort_unstable();
        members.dedup();
        Self(Self::LARGE | intern(&LARGE_SETS, &members[..], || members.clone().leak()) as u64)
    }

    pub(crate) fn with(self, mode: Mode) -> Self {
        self.iter().chain([mode]).collect()
    }

    /// The runnable members that `other` lacks.
    pub(crate) fn beyond(self, other: Self) -> impl Iterator<Item = Mode> {
        self.runnable().filter(move |&mode| !other.contains(mode))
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
        let (mut set, mut modes) = (Self::NONE, modes.into_iter());
        while let Some(mode) = modes.next() {
            if mode.0 >= Self::BITS {
                return Self::large(set.iter().chain([mode]).chain(modes).map(|mode| mode.0).collect());
            }
            set.0 |= 1 << mode.0;
        }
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

    pub(crate) fn modes(&self) -> Modes {
        self.0.runnable().collect()
    }

    /// Returns false if the mode was common already.
    pub(crate) fn mark(&mut self, mode: Mode) -> bool {
        let new = !self.0.contains(mode);
        self.0 = self.0.with(mode);
        new
    }

    #[inline]
    pub(crate) fn filter(&self, mode: Mode) -> ModeFilter {
        ModeFilter { mode, is_common: self.0.contains(mode) }
    }

    /// The membership of an item that starts in `modes`.
    #[inline]
    pub(crate) fn expand(&self, modes: Modes) -> Modes {
        if modes == Modes::COMMON { self.0 } else { self.expand_other(modes) }
    }

    fn expand_other(&self, modes: Modes) -> Modes {
        if modes.contains(Mode::COMMON) { modes.iter().chain(self.0.iter()).collect() } else { modes }
    }

    pub(crate) fn apply(&self, membership: Modes, change: Change) -> Modes {
        match change {
            Change::Add(mode) => membership.iter().chain(self.expand(mode.into()).iter()).collect(),
            Change::Remove(mode) if !membership.contains(mode) => membership,
            Change::Remove(mode) => {
                let gone = self.expand(mode.into());
                membership.iter().filter(|&mode| !gone.contains(mode)).collect()
            }
        }
    }
}

/// Picks the blocks that may run in one mode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ModeFilter {
    mode: Mode,
    is_common: bool,
}

impl ModeFilter {
    #[inline]
    pub(crate) fn matches(self, modes: Modes) -> bool {
        self.is_common && modes.contains(Mode::COMMON) || modes.contains(self.mode)
    }
}

/// An edit to an item's membership.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    Add(Mode),
    Remove(Mode),
}
