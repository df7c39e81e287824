//! Summing up many timings.

use std::time::Duration;

/// The time that `share` of `times` do not pass.
pub(crate) fn percentile(times: &[Duration], share: f64) -> Duration {
    let mut sorted = times.to_vec();
    sorted.sort_unstable();
    sorted[(times.len() as f64 * share).ceil() as usize - 1]
}
