//! Reading SVG path data.

use std::f64::consts::TAU;

use super::{Path, clamp_point};
use crate::geometry::Point;
use crate::transform::Transform;

/// Why [`Path::from_svg`] could not read its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind} at byte {offset} of the path data")]
#[non_exhaustive]
pub struct SvgPathError {
    /// What was wrong.
    pub kind: SvgPathErrorKind,
    /// Where, in bytes from the start of the data.
    pub offset: usize,
}

/// What should have come next in SVG path data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SvgPathErrorKind {
    /// The data does not start with `M` or `m`.
    #[error("expected a move")]
    ExpectedMove,
    /// There is something other than a command's letter.
    #[error("expected a command")]
    ExpectedCommand,
    /// A number is missing or malformed.
    #[error("expected a number")]
    ExpectedNumber,
    /// An arc's flag is neither `0` nor `1`.
    #[error("expected 0 or 1")]
    ExpectedFlag,
}

/// The last control point of the last command, which a smooth curve of the same kind mirrors.
#[derive(Clone, Copy)]
enum Control {
    None,
    Quadratic(Point),
    Cubic(Point),
}

pub(super) fn parse(data: &str) -> Result<Path, SvgPathError> {
    let (mut reader, mut path) = (Reader { data, offset: 0 }, Path::new());
    let (mut repeated, mut control) = (None, Control::None);
    while let Some(next) = reader.peek() {
        if path.pen().is_none() && !matches!(next, b'M' | b'm') {
            return Err(reader.error(SvgPathErrorKind::ExpectedMove));
        }
        let command = if b"MLHVCSQTAZ".contains(&next.to_ascii_uppercase()) {
            reader.offset += 1;
            next
        } else {
            repeated
                .filter(|_| b"0123456789+-.,".contains(&next))
                .ok_or(reader.error(SvgPathErrorKind::ExpectedCommand))?
        };
        let pen = path.pen().unwrap_or_default();
        let base = if command.is_ascii_lowercase() { pen } else { Point::ZERO };
        (path, control) = match (command.to_ascii_uppercase(), control) {
            (b'M', _) => (path.move_to(reader.point(base)?), Control::None),
            (b'L', _) => (path.line_to(reader.point(base)?), Control::None),
            (b'H', _) => (path.line_to((base.x + reader.number()?, pen.y)), Control::None),
            (b'V', _) => (path.line_to((pen.x, base.y + reader.number()?)), Control::None),
            (letter @ (b'C' | b'S'), last) => {
                let first = match (letter, last) {
                    (b'C', _) => reader.point(base)?,
                    (_, Control::Cubic(last)) => pen + pen - last,
                    _ => pen,
                };
                let second = reader.point(base)?;
                (path.curve_to(first, second, reader.point(base)?), Control::Cubic(second))
            }
            (letter @ (b'Q' | b'T'), last) => {
                let only = match (letter, last) {
                    (b'Q', _) => reader.point(base)?,
                    (_, Control::Quadratic(last)) => pen + pen - last,
                    _ => pen,
                };
                (path.quad_to(only, reader.point(base)?), Control::Quadratic(only))
            }
            (b'A', _) => {
                let (radii, tilt) = (reader.point(Point::ZERO)?, reader.number()?.to_radians());
                let arc = Arc { radii, tilt, is_large: reader.flag()?, is_clockwise: reader.flag()? };
                (arc.add(path, pen, reader.point(base)?), Control::None)
            }
            _ => (path.close(), Control::None),
        };
        repeated = match command {
            b'M' => Some(b'L'),
            b'm' => Some(b'l'),
            b'Z' | b'z' => None,
            other => Some(other),
        };
    }
    Ok(path)
}

struct Arc {
    radii: Point,
    tilt: f64,
    is_large: bool,
    is_clockwise: bool,
}

impl Arc {
    fn add(self, path: Path, from: Point, to: Point) -> Path {
        if from == to {
            return path;
        }
        let oval = Transform::scale(self.radii.x.abs(), self.radii.y.abs()).then(Transform::rotation(self.tilt));
        // Where the ellipse is the unit circle, this is half of the chord.
        let half = oval.inverse().map(|inverse| inverse.then(Transform::scale(0.5, 0.5)).apply(to - from));
        let Some(half) = half.filter(|half| half.length().is_normal()) else { return path.line_to(to) };
        // Radii too small to span the chord grow until they do.
        let growth = half.length().max(1.0);
        let (half, sine) = (Point::new(half.x / growth, half.y / growth), half.length() / growth);
        let side = (1.0 - sine * sine).sqrt() / sine * if self.is_large == self.is_clockwise { -1.0 } else { 1.0 };
        let start = Point::new(half.y * side - half.x, -half.x * side - half.y);
        let sweep = if self.is_large { TAU - 2.0 * sine.asin() } else { 2.0 * sine.asin() };
        let oval = Transform::translation(-start.x, -start.y)
            .then(Transform::scale(growth, growth))
            .then(oval)
            .then(Transform::translation(from.x, from.y));
        let mut path = path.sweep(oval, start.y.atan2(start.x), if self.is_clockwise { sweep } else { -sweep });
        // Relative commands go on from here, so rounding must not move it.
        if let Some(end) = path.points.last_mut() {
            *end = to;
        }
        path
    }
}

struct Reader<'a> {
    data: &'a str,
    offset: usize,
}

impl Reader<'_> {
    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        while self.take(|byte| byte.is_ascii_whitespace()) {}
        self.data.as_bytes().get(self.offset).copied()
    }

    fn take(&mut self, wanted: impl Fn(u8) -> bool) -> bool {
        let found = self.data.as_bytes().get(self.offset).is_some_and(|&byte| wanted(byte));
        self.offset += usize::from(found);
        found
    }

    fn skip_separator(&mut self) {
        if self.peek() == Some(b',') {
            self.offset += 1;
            self.peek();
        }
    }

    fn number(&mut self) -> Result<f64, SvgPathError> {
        self.skip_separator();
        let error = self.error(SvgPathErrorKind::ExpectedNumber);
        self.integer();
        if self.take(|byte| byte == b'.') {
            while self.take(|byte| byte.is_ascii_digit()) {}
        }
        if self.take(|byte| matches!(byte, b'e' | b'E')) {
            self.integer();
        }
        self.data[error.offset..self.offset].parse().map_err(|_| error)
    }

    fn integer(&mut self) {
        self.take(|byte| matches!(byte, b'+' | b'-'));
        while self.take(|byte| byte.is_ascii_digit()) {}
    }

    fn point(&mut self, base: Point) -> Result<Point, SvgPathError> {
        Ok(clamp_point(base + Point::new(self.number()?, self.number()?)))
    }

    fn flag(&mut self) -> Result<bool, SvgPathError> {
        self.skip_separator();
        let is_set = self.take(|byte| byte == b'1');
        if is_set || self.take(|byte| byte == b'0') {
            Ok(is_set)
        } else {
            Err(self.error(SvgPathErrorKind::ExpectedFlag))
        }
    }

    fn error(&self, kind: SvgPathErrorKind) -> SvgPathError {
        SvgPathError { kind, offset: self.offset }
    }
}
