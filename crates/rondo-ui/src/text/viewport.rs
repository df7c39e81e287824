//! What a field shows of its line: an excerpt that is wider than the field, and how far that is scrolled.

use parley::BoundingBox;

use super::excerpt::{Excerpt, Line, Place};
use super::fonts::Setting;
use super::glyphs::{self, Mark};
use super::style::TextStyle;
use crate::geometry::{Rect, clamp_coordinate};
use crate::pixels::{Offset, PixelRect, Scale};

const LEAST_REACH: usize = 256;
/// Characters with no width, or that run against the line, would never fill the field.
const MOST_REACH: usize = 16_384;

/// Lengths are logical pixels from the field's left edge.
pub(super) struct Viewport {
    excerpt: Excerpt,
    setting: Setting,
    width: f64,
    /// How much of the excerpt is out at the left.
    scrolled: f64,
    /// The byte that the excerpt surrounds, and by how many bytes.
    middle: usize,
    reach: usize,
}

impl Viewport {
    pub(super) fn new(setting: Setting) -> Self {
        let excerpt = Excerpt::new(&Line::default(), 0..0, setting);
        Self { excerpt, setting, width: 0.0, scrolled: 0.0, middle: 0, reach: LEAST_REACH }
    }

    pub(super) fn resize(&mut self, line: &Line, width: f64, scale: Scale) {
        if std::mem::replace(&mut self.setting.scale, scale) != scale {
            self.excerpt.shape(line, self.excerpt.range.clone(), self.setting);
        }
        if std::mem::replace(&mut self.width, width) < width && !self.is_filled() {
            self.reshape(line, self.middle, self.middle);
        }
    }

    pub(super) fn restyle(&mut self, line: &Line, style: TextStyle) {
        if std::mem::replace(&mut self.setting.style, style) != style {
            self.reshape(line, self.middle, self.middle);
        }
    }

    /// Makes sure that the excerpt surrounds `byte`. Nothing moves on screen.
    pub(super) fn surround(&mut self, line: &Line, byte: usize) {
        let last = std::mem::replace(&mut self.middle, byte);
        if last != byte && (Excerpt::range_around(line, byte, self.reach) != self.excerpt.range || !self.is_filled()) {
            self.reshape(line, byte, byte);
        }
    }

    /// Shapes the line around `middle`. The byte `steady`, before which nothing has changed, stays where it is.
    pub(super) fn reshape(&mut self, line: &Line, middle: usize, steady: usize) {
        let x = |this: &Self| this.excerpt.reaches(steady).then(|| this.caret(Place::after(steady)).x);
        let before = x(self);
        self.middle = middle;
        if line.text.len() < LEAST_REACH {
            self.reach = LEAST_REACH;
        }
        loop {
            self.excerpt.shape(line, Excerpt::range_around(line, middle, self.reach), self.setting);
            if self.is_filled() {
                break;
            }
            self.reach *= 2;
        }
        if let Some((before, after)) = before.zip(x(self)) {
            self.scrolled += after - before;
        }
    }

    /// Asks `question` of an excerpt around `byte`, and of ever longer ones while the bytes of its answer reach a cut.
    pub(super) fn ask<T>(
        &self,
        line: &Line,
        byte: usize,
        question: impl Fn(&Excerpt) -> T,
        bytes: impl Fn(&T) -> [usize; 2],
    ) -> T {
        let answer = |excerpt: &Excerpt| {
            let answer = (!excerpt.is_cut_at(byte)).then(|| question(excerpt))?;
            (!bytes(&answer).iter().any(|&byte| excerpt.is_cut_at(byte))).then_some(answer)
        };
        let (mut found, mut reach) = (answer(&self.excerpt), self.reach);
        loop {
            if let Some(found) = found {
                return found;
            }
            found = answer(&Excerpt::new(line, Excerpt::range_around(line, byte, reach), self.setting));
            reach *= 4;
        }
    }

    pub(super) fn scroll_to_start(&mut self, line: &Line) {
        self.surround(line, 0);
        self.scrolled = if self.excerpt.layout.is_rtl() { self.overflow() } else { 0.0 };
    }

    /// Scrolls no more than it must to show `place`.
    pub(super) fn scroll_to(&mut self, line: &Line, place: Place) {
        self.surround(line, place.byte);
        let (x, overflow) = (self.excerpt.caret(place).x0 / self.factor(), self.overflow());
        let ends = if self.excerpt.layout.is_rtl() { overflow.min(0.0)..overflow } else { 0.0..overflow.max(0.0) };
        self.scrolled = self.scrolled.clamp(ends.start, ends.end).max(x - self.width).min(x);
    }

    pub(super) fn place_at(&self, x: f64) -> Place {
        self.excerpt.place_at(self.device_x(x))
    }

    pub(super) fn character_at(&self, x: f64) -> usize {
        self.excerpt.character_at(self.device_x(x))
    }

    pub(super) fn height(&self) -> f64 {
        f64::from(self.excerpt.layout.height().ceil()) / self.factor()
    }

    pub(super) fn caret(&self, place: Place) -> Rect {
        self.logical(self.excerpt.caret(place))
    }

    pub(super) fn highlights(&self, from: Place, to: Place) -> Vec<Rect> {
        self.excerpt.highlights(from, to).map(|bounds| self.logical(bounds)).collect()
    }

    pub(super) fn for_each_mark(&self, origin: Offset, clip: PixelRect, draw: &mut dyn FnMut(Mark<'_>)) {
        glyphs::for_each_mark(&self.excerpt.layout, origin + Offset::new(self.left(), 0), clip, draw);
    }

    fn is_filled(&self) -> bool {
        self.reach >= MOST_REACH || self.excerpt.surrounds(self.middle, (self.width * self.factor()) as f32)
    }

    fn overflow(&self) -> f64 {
        f64::from(self.excerpt.layout.full_width().ceil()) / self.factor() - self.width
    }

    /// The excerpt's left edge, in device pixels.
    fn left(&self) -> i32 {
        -self.setting.scale.snap(self.scrolled)
    }

    fn factor(&self) -> f64 {
        self.setting.scale.factor()
    }

    fn device_x(&self, x: f64) -> f32 {
        (clamp_coordinate(x) * self.factor() - f64::from(self.left())) as f32
    }

    fn logical(&self, bounds: BoundingBox) -> Rect {
        let device = [bounds.x0 + f64::from(self.left()), bounds.y0, bounds.width(), bounds.height()];
        let [x, y, width, height] = device.map(|length| length / self.factor());
        Rect::new(x, y, width, height)
    }
}
