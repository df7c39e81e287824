//! The pictures that an image view is likely to show next.

use std::cell::RefCell;
use std::collections::VecDeque;

use rondo_images::{ImageSource, ImageTask};

/// A user who steps quickly through photos no longer needs the earlier prefetches.
const MOST: usize = 16;

/// The oldest first.
#[derive(Default)]
pub(in crate::views) struct Prefetches(RefCell<VecDeque<Prefetch>>);

struct Prefetch {
    source: ImageSource,
    task: Option<ImageTask>,
    /// Whether it waits for the view's size.
    is_due: bool,
}

impl Prefetches {
    /// A source that is here already is asked for again, since it may have left the cache. Its load goes on meanwhile.
    pub(in crate::views) fn add(&self, source: ImageSource) {
        let mut all = self.0.borrow_mut();
        let mut earlier = all.iter().position(|each| each.source == source).and_then(|index| all.remove(index));
        all.push_back(Prefetch {
            source,
            task: earlier.as_mut().and_then(|earlier| earlier.task.take()),
            is_due: true,
        });
        let _oldest = if all.len() > MOST { all.pop_front() } else { None };
        drop(all);
    }

    /// Starts the prefetches that are due. `start` returns `None` while the view has no size.
    pub(in crate::views) fn start(&self, start: impl Fn(&ImageSource) -> Option<ImageTask>) {
        for each in self.0.borrow_mut().iter_mut().filter(|each| each.is_due) {
            if let Some(task) = start(&each.source) {
                (each.task, each.is_due) = (Some(task), false);
            }
        }
    }
}
