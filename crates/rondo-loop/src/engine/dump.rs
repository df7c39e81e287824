//! A description of all that a loop holds.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use super::state::State;
use crate::clock::Moment;
use crate::store::items::{Item, Kind};
use crate::store::timers::TimerSummary;
use crate::vocabulary::mode::{Mode, Modes};

/// A mode lists this many sources, ports and observers, as many timers and as many blocks. The rest are counted.
const LISTED: usize = 100;

#[derive(Default)]
struct Lines {
    listed: Vec<String>,
    unlisted: usize,
}

#[derive(Default)]
struct ModeDump([Lines; 3]);

#[derive(Clone, Copy)]
enum Section {
    Items,
    Timers,
    Blocks,
}

/// A snapshot, so that no borrow is held while it is written.
pub(crate) struct Dump {
    current_mode: Option<Mode>,
    common_modes: Modes,
    modes: BTreeMap<usize, (Mode, ModeDump)>,
}

impl Dump {
    pub(crate) fn of(state: &State) -> Self {
        state.collect_mail();
        let common = state.common.borrow();
        let mut dump = Self { current_mode: state.frame.mode.get(), common_modes: common.modes(), modes: [].into() };
        for item in state.items.borrow().all() {
            dump.add(item.membership(), Section::Items, || describe_item(&item));
        }
        for timer in state.timers.borrow().summaries() {
            dump.add(timer.membership, Section::Timers, || describe_timer(&timer, state.now()));
        }
        state.blocks.borrow().for_each(|modes, place| {
            dump.add(common.expand(modes), Section::Blocks, || format!("block {place}"));
        });
        dump
    }

    fn add(&mut self, modes: Modes, section: Section, line: impl Fn() -> String) {
        for mode in modes.runnable() {
            let (_, dump) = self.modes.entry(mode.index()).or_insert_with(|| (mode, ModeDump::default()));
            let lines = &mut dump.0[section as usize];
            if lines.listed.len() < LISTED { lines.listed.push(line()) } else { lines.unlisted += 1 }
        }
    }
}

fn describe_item(item: &Item) -> String {
    let Item { label, order, .. } = item;
    let what = match item.kind {
        Kind::Source => format!("source {label}, order {order}"),
        Kind::Port => format!("port {label}"),
        Kind::Descriptor => format!("descriptor port {label}"),
        Kind::Observer { activities, .. } => format!("observer {label}, order {order}, of {activities}"),
    };
    let signalled = if item.is_signalled() { ", signalled" } else { "" };
    let calling = if item.is_calling() { ", in its callback" } else { "" };
    format!("{what}{signalled}{calling}")
}

fn describe_timer(timer: &TimerSummary, now: Moment) -> String {
    let due = match timer.date {
        Moment::NEVER => "never due".into(),
        date if date <= now => "due".into(),
        date => format!("due in {:?}", Duration::from_nanos(date.nanos() - now.nanos())),
    };
    let period = timer.period.map(|period| format!(", every {period:?}")).unwrap_or_default();
    format!("timer {}, {due}{period}", timer.label)
}

impl fmt::Debug for ModeDump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut list = f.debug_list();
        for lines in &self.0 {
            list.entries(&lines.listed);
            if lines.unlisted > 0 {
                list.entry(&format_args!("and {} more", lines.unlisted));
            }
        }
        list.finish()
    }
}

impl fmt::Debug for Dump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let modes = fmt::from_fn(|f| f.debug_map().entries(self.modes.values().map(|(k, v)| (k, v))).finish());
        f.debug_struct("RunLoop")
            .field("current_mode", &self.current_mode)
            .field("common_modes", &self.common_modes)
            .field("modes", &modes)
            .finish()
    }
}
