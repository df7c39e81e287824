//! One mode's observers.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::item::{Item, ItemId, ItemList};
use crate::vocabulary::activity::Activity;

const ACTIVITIES: usize = Activity::all().bits().count_ones() as usize;

fn index(activity: Activity) -> usize {
    activity.bits().trailing_zeros() as usize
}

#[derive(Default)]
pub(super) struct Observers {
    /// For each activity: by order, then by rank.
    lists: [BTreeMap<(i32, u64), Rc<Item>>; ACTIVITIES],
    /// An observer that joined later has a greater one.
    ranks: BTreeMap<ItemId, u64>,
    last_rank: u64,
    observed: Activity,
}

impl Observers {
    pub(super) fn add(&mut self, item: &Rc<Item>, activities: Activity) {
        self.last_rank += 1;
        self.ranks.insert(item.id, self.last_rank);
        for activity in activities & Activity::all() {
            self.lists[index(activity)].insert((item.order, self.last_rank), item.clone());
            self.observed.insert(activity);
        }
    }

    pub(super) fn remove(&mut self, item: &Item, activities: Activity) {
        let Some(rank) = self.ranks.remove(&item.id) else { return };
        for activity in activities & Activity::all() {
            let list = &mut self.lists[index(activity)];
            list.remove(&(item.order, rank));
            self.observed.set(activity, !list.is_empty());
        }
    }

    #[inline]
    pub(super) fn observe(&self, activity: Activity) -> bool {
        self.observed.contains(activity)
    }

    pub(super) fn list(&self, activity: Activity) -> ItemList {
        self.lists[index(activity)].values().filter(|item| !item.is_calling()).cloned().collect()
    }
}
