//! A view's animatable properties, each as a few numbers that can move independently.

use std::f64::consts::{PI, TAU};

use crate::color::{Appearance, Color, coverage};
use crate::geometry::Rect;
use crate::theme::Theme;
use crate::transform::Transform;
use crate::tree::node::View;

/// Differences that are too small to see: in lengths, in opacities and colour channels, and in factors and angles.
const LENGTH: f64 = 0.05;
const SHARE: f64 = 0.4 / 255.0;
const FACTOR: f64 = 2e-4;

/// The numbers that make up one property. Unused ones are zero.
pub(super) type Numbers = [f64; 8];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::tree) enum Property {
    Frame,
    Opacity,
    Background,
    Transform,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    Frame(Rect),
    Opacity(f64),
    Background(Color),
    Transform(Transform),
}

impl Property {
    pub(super) fn read(self, view: &View) -> Value {
        match self {
            Self::Frame => Value::Frame(view.frame()),
            Self::Opacity => Value::Opacity(view.opacity()),
            Self::Background => Value::Background(view.background()),
            Self::Transform => Value::Transform(view.transform()),
        }
    }

    pub(super) fn tolerances(self) -> Numbers {
        match self {
            Self::Frame => [LENGTH; 8],
            Self::Opacity | Self::Background => [SHARE; 8],
            Self::Transform => padded([LENGTH, LENGTH, FACTOR, FACTOR, FACTOR, FACTOR]),
        }
    }

    pub(super) fn value(self, numbers: Numbers) -> Value {
        let [a, b, c, d, e, f, g, h] = numbers;
        match self {
            Self::Frame => Value::Frame(Rect::new(a, b, c, d)),
            Self::Opacity => Value::Opacity(a),
            Self::Background => Value::Background(Color::dynamic(color([a, b, c, d]), color([e, f, g, h]))),
            Self::Transform => Value::Transform(Parts::from(numbers).compose()),
        }
    }
}

impl Value {
    pub(super) fn property(self) -> Property {
        match self {
            Self::Frame(_) => Property::Frame,
            Self::Opacity(_) => Property::Opacity,
            Self::Background(_) => Property::Background,
            Self::Transform(_) => Property::Transform,
        }
    }

    /// Stores the value in `view`. Unlike the property's setter, this leaves the animation running.
    pub(super) fn store(self, view: &View) {
        match self {
            Self::Frame(frame) => view.store_frame(frame),
            Self::Opacity(opacity) => view.store_opacity(opacity),
            Self::Background(color) => view.store_background(color),
            Self::Transform(transform) => view.store_transform(transform),
        }
    }

    pub(super) fn numbers(self, theme: &Theme) -> Numbers {
        match self {
            Self::Frame(Rect { x, y, width, height }) => padded([x, y, width, height]),
            Self::Opacity(opacity) => padded([f64::from(coverage(opacity)) / 255.0]),
            // Premultiplied, so that a fade from a clear colour does not pass through its hue.
            Self::Background(color) => {
                let channels = [Appearance::Light, Appearance::Dark].map(|each| theme.pixel(color, each).to_be_bytes());
                std::array::from_fn(|index| f64::from(channels[index / 4][index % 4]) / 255.0)
            }
            Self::Transform(transform) => Parts::of(transform).into(),
        }
    }

    /// Several sets of numbers can describe one transform. This picks the set that is nearest to `start`.
    pub(super) fn numbers_near(self, start: Numbers, theme: &Theme) -> Numbers {
        match self {
            Self::Transform(transform) => Parts::of(transform).near(Parts::from(start)).into(),
            _ => self.numbers(theme),
        }
    }
}

fn padded<const N: usize>(numbers: [f64; N]) -> Numbers {
    std::array::from_fn(|index| numbers.get(index).copied().unwrap_or(0.0))
}

fn color([alpha, red, green, blue]: [f64; 4]) -> Color {
    let channel = |premultiplied: f64| coverage(premultiplied / alpha);
    Color::rgb(channel(red), channel(green), channel(blue)).with_alpha(alpha)
}

/// A transform as a scale with a shear, then a rotation, then a translation.
#[derive(Clone, Copy)]
struct Parts {
    tx: f64,
    ty: f64,
    angle: f64,
    across: f64,
    down: f64,
    shear: f64,
}

impl Parts {
    fn of(transform: Transform) -> Self {
        let [a, b, c, d, tx, ty] = transform.coefficients();
        // Adding zero drops the sign of a negative zero, which would count as half a turn.
        let angle = if (a, b) == (0.0, 0.0) { (-c).atan2(d + 0.0) } else { b.atan2(a) };
        let (sin, cos) = angle.sin_cos();
        Self { tx, ty, angle, across: a.hypot(b), down: d * cos - c * sin, shear: c * cos + d * sin }
    }

    /// Half a turn and both mirrors cancel out. Of the two forms, the one that mirrors less on the way is taken.
    fn near(self, start: Self) -> Self {
        let other = Self { angle: self.angle + PI, across: -self.across, down: -self.down, shear: -self.shear, ..self };
        // Exactly half a turn goes clockwise.
        let turn = |parts: Self| PI - (start.angle + PI - parts.angle + 1e-9).rem_euclid(TAU) + 1e-9;
        let cost = |parts: Self| {
            let flips = |from: f64, to: f64| u8::from(from * to < 0.0);
            (flips(start.across, parts.across) + flips(start.down, parts.down), turn(parts).abs())
        };
        // A transform that scales to a point cannot show mirroring, so keep the plain form, which has the right
        // orientation.
        let is_point = |parts: Self| parts.across == 0.0 && parts.down == 0.0;
        let best = if !is_point(start) && !is_point(self) && cost(other) < cost(self) { other } else { self };
        Self { angle: start.angle + turn(best), ..best }
    }

    fn compose(self) -> Transform {
        let stretch = Transform::new(self.across, 0.0, self.shear, self.down, 0.0, 0.0);
        stretch.then(Transform::rotation(self.angle)).then(Transform::translation(self.tx, self.ty))
    }
}

impl From<Numbers> for Parts {
    fn from([tx, ty, angle, across, down, shear, ..]: Numbers) -> Self {
        Self { tx, ty, angle, across, down, shear }
    }
}

impl From<Parts> for Numbers {
    fn from(Parts { tx, ty, angle, across, down, shear }: Parts) -> Self {
        padded([tx, ty, angle, across, down, shear])
    }
}
