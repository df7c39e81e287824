//! The sizes that views would like.
//!
//! A view remembers what it was asked. After a change it is asked the same again, and its superview is disturbed only if
//! an answer differs. So new text in one of 10,000 labels, which leaves its height alone, costs no layout.

use super::node::{Measurements, Needs, Question, View};
use crate::geometry::{Size, clamp_length};

const REMEMBERED_ANSWERS: usize = 6;
const UNLIMITED: Question = Question::Size { max_width: None };

impl View {
    /// The size that this view would like, within `max_width` if there is one.
    pub fn size_that_fits(&self, max_width: Option<f64>) -> Size {
        self.revise_measurements();
        self.answer(Question::Size { max_width: max_width.map(clamp_length) })
    }

    /// The height that this view would like at exactly `width`. A superview that asks only this is not laid out again
    /// when just the width that the view would like changes.
    pub fn height_that_fits(&self, width: f64) -> f64 {
        self.revise_measurements();
        self.answer(Question::Height { width: clamp_length(width) }).height
    }

    /// What this view's behaviour [says](crate::Behavior::spans_stack).
    pub fn spans_stack(&self) -> bool {
        self.0.behavior.spans_stack()
    }

    /// Says that this view may now like another size. If it does, superviews that measured it are laid out again.
    pub fn invalidate_size(&self) {
        if !self.0.measurements.borrow().answers.is_empty() {
            self.mark(Needs::MEASURE, Needs::MEASURE_BELOW);
        }
    }

    pub(super) fn invalidate_superview(&self) {
        if let Some(superview) = self.superview() {
            superview.set_needs_layout();
            superview.invalidate_size();
        }
    }

    /// Settles every doubt about the sizes in this subtree.
    pub(super) fn revise_measurements(&self) {
        if self.has_changed_size() {
            self.invalidate_superview();
        }
    }

    fn has_changed_size(&self) -> bool {
        if !self.take(Needs::MEASURE_BELOW).is_empty() {
            let _resume = self.remark_on_panic(Needs::MEASURE_BELOW);
            for subview in self.shared_subviews().iter().filter(|view| view.has(Needs::MEASURE | Needs::MEASURE_BELOW))
            {
                if subview.has_changed_size() {
                    self.set_needs_layout();
                    self.0.needs.set(self.0.needs.get() | Needs::MEASURE);
                }
            }
        }
        if self.take(Needs::MEASURE).is_empty() {
            return false;
        }
        let Measurements { answers, incomplete } = self.0.measurements.take();
        incomplete || answers.into_iter().any(|(question, size)| self.answer(question) != size)
    }

    fn answer(&self, question: Question) -> Size {
        if let Some(&(_, size)) = self.0.measurements.borrow().answers.iter().find(|(asked, _)| *asked == question) {
            return size;
        }
        let size = match question {
            Question::Size { max_width } => self.0.behavior.size_that_fits(self, max_width),
            Question::Height { width } => Size::new(0.0, self.0.behavior.height_that_fits(self, width)),
        };
        let Measurements { answers, incomplete } = &mut *self.0.measurements.borrow_mut();
        // Nested stacks ask for the unlimited size at every level, and would take exponential time without it.
        if answers.len() >= REMEMBERED_ANSWERS
            && let Some(oldest) = answers.iter().rposition(|(asked, _)| *asked != UNLIMITED)
        {
            answers.remove(oldest);
            *incomplete = true;
        }
        answers.insert(0, (question, size.clamped()));
        size.clamped()
    }
}
