//! Keeping one's place in a pattern of dashes.

pub(super) struct Dashes {
    /// How far into the pattern each dash and each gap ends.
    ends: Vec<f64>,
    phase: f64,
}

impl Dashes {
    /// `None` if a dash and its gap take less than `finest` on average.
    pub(super) fn new(mut lengths: Vec<f64>, phase: f64, finest: f64) -> Option<Self> {
        let mut period = 0.0;
        for length in &mut lengths {
            period += *length;
            *length = period;
        }
        let is_seen = period.is_finite() && period > finest * (lengths.len() / 2) as f64;
        is_seen.then_some(Self { ends: lengths, phase })
    }

    pub(super) fn start(&self) -> Place<'_> {
        let mut place = Place { ends: &self.ends, index: 0, along: 0.0 };
        place.skip(self.phase);
        place
    }
}

pub(super) struct Place<'a> {
    ends: &'a [f64],
    index: usize,
    along: f64,
}

impl Place<'_> {
    pub(super) fn skip(&mut self, length: f64) {
        let along = (self.along + length).rem_euclid(self.ends[self.ends.len() - 1]);
        self.along = if along.is_finite() { along } else { 0.0 };
        self.index = self.ends.partition_point(|&end| end < self.along).min(self.ends.len() - 1);
    }

    pub(super) fn is_in_dash(&self) -> bool {
        self.index.is_multiple_of(2)
    }

    /// Goes on to the end of this dash or gap, if that is nearer than `limit`, and returns how far it was. Otherwise it
    /// goes on by `limit`.
    pub(super) fn advance(&mut self, limit: f64) -> Option<f64> {
        let rest = self.ends[self.index] - self.along;
        if rest >= limit {
            self.along += limit;
            return None;
        }
        self.index = (self.index + 1) % self.ends.len();
        self.along = if self.index == 0 { 0.0 } else { self.ends[self.index - 1] };
        Some(rest)
    }
}
