//! The icons that come with the toolkit. They share a grid of 16 units and one width of line.

use std::f64::consts::PI;

use super::figure::Icon;
use crate::geometry::Rect;
use crate::path::Path;

const GRID: Rect = Rect::new(0.0, 0.0, 16.0, 16.0);
const LINE: f64 = 1.5;

impl Icon {
    /// A tick.
    pub fn check() -> Self {
        line("M3 8.5l3.5 3.5L13 4.5")
    }

    /// An angle that points down.
    pub fn chevron_down() -> Self {
        line("M3.5 6 8 10.5 12.5 6")
    }

    /// An angle that points up.
    pub fn chevron_up() -> Self {
        line("M3.5 10 8 5.5 12.5 10")
    }

    /// An angle that points left.
    pub fn chevron_left() -> Self {
        line("M10 3.5 5.5 8 10 12.5")
    }

    /// An angle that points right.
    pub fn chevron_right() -> Self {
        line("M6 3.5 10.5 8 6 12.5")
    }

    /// A diagonal cross.
    pub fn close() -> Self {
        line("M4 4l8 8M12 4l-8 8")
    }

    /// A plus sign.
    pub fn plus() -> Self {
        line("M8 2.75v10.5M2.75 8h10.5")
    }

    /// A minus sign.
    pub fn minus() -> Self {
        line("M2.75 8h10.5")
    }

    /// A magnifying glass.
    pub fn search() -> Self {
        outline(disc(7.0, 7.0, 4.75).move_to((10.5, 10.5)).line_to((14.0, 14.0)))
    }

    /// A waste bin.
    pub fn trash() -> Self {
        line(
            "M2 4.25h12M5.75 4V2.75q0-1 1-1h2.5q1 0 1 1V4M3.5 4.5l.6 8.35q.1 1.4 1.5 1.4h4.8q1.4 0 1.5-1.4l.6-8.35M6.5 7.25v4M9.5 7.25v4",
        )
    }

    /// An envelope.
    pub fn mail() -> Self {
        outline(Path::rounded_rect(Rect::new(1.5, 3.0, 13.0, 10.0), 1.75).append(&parse("M2 4.5l6 4.25 6-4.25")))
    }

    /// A tray for what has come in.
    pub fn inbox() -> Self {
        line(
            "M1.75 9l1.8-5.3q.35-.95 1.3-.95h6.3q.95 0 1.3.95L14.25 9v2.75q0 1.5-1.5 1.5h-9.5q-1.5 0-1.5-1.5zM2 9h3.25l1 1.75h3.5l1-1.75H14",
        )
    }

    /// A box with a lid.
    pub fn archive() -> Self {
        line("M1.75 2.75h12.5v3H1.75zM2.75 6v5.75q0 1.5 1.5 1.5h7.5q1.5 0 1.5-1.5V6M6.5 8.75h3")
    }

    /// A paper plane.
    pub fn send() -> Self {
        line("M14 2 9.75 14.25 7 9 1.75 6.25zM14 2 7 9")
    }

    /// An arrow that curves back to the left.
    pub fn reply() -> Self {
        line("M6 2.75l-4 4 4 4M2.25 6.75H9q5 0 5 5v1.5")
    }

    /// A pencil over a sheet of paper.
    pub fn compose() -> Self {
        line("M7 2.75H3.75q-1.5 0-1.5 1.5v8q0 1.5 1.5 1.5h8q1.5 0 1.5-1.5V9M12.25 1.75l2 2-5.5 5.5L6 10l.75-2.75z")
    }

    /// Two sliders.
    pub fn settings() -> Self {
        let tracks = parse("M2 4.75h1.5M7.5 4.75H14M2 11.25h6.5M12.5 11.25H14");
        outline(joined([tracks, disc(5.5, 4.75, 2.0), disc(10.5, 11.25, 2.0)]))
    }

    /// The outline of a star.
    pub fn star() -> Self {
        outline(star(6.75, 3.2))
    }

    /// A solid star.
    pub fn star_filled() -> Self {
        Self::new(star(8.0, 3.9), GRID)
    }

    /// A small letter i in a circle.
    pub fn info() -> Self {
        outline(disc(8.0, 8.0, 6.5).append(&parse("M8 7.75v3.5")).append(&disc(8.0, 5.0, 0.2)))
    }

    /// Three rows, each with a bullet.
    pub fn list() -> Self {
        let row = |y: f64| disc(2.5, y, 0.3).move_to((6.0, y)).line_to((14.0, y));
        outline(joined([3.75, 7.75, 11.75].map(row)))
    }

    /// Four squares.
    pub fn grid() -> Self {
        let square = |(x, y)| Path::rounded_rect(Rect::new(x, y, 4.5, 4.5), 1.0);
        outline(joined([(1.75, 1.75), (9.75, 1.75), (1.75, 9.75), (9.75, 9.75)].map(square)))
    }

    /// A folder of files.
    pub fn folder() -> Self {
        line("M1.75 4.25q0-1.5 1.5-1.5H6l1.5 2h5.25q1.5 0 1.5 1.5v5.5q0 1.5-1.5 1.5h-9.5q-1.5 0-1.5-1.5z")
    }

    /// A house.
    pub fn home() -> Self {
        line("M2.5 7 8 2l5.5 5v5.75q0 1-1 1H10V9.5H6v4.25H3.5q-1 0-1-1z")
    }

    /// A landscape in a frame.
    pub fn picture() -> Self {
        outline(frame().append(&parse("M2 11l3.5-3.5 5.5 5.5")).append(&disc(10.75, 6.25, 0.5)))
    }

    /// A window with a pane at its left side.
    pub fn sidebar() -> Self {
        outline(frame().append(&parse("M6.25 3v10")))
    }

    /// An arrow that goes round anticlockwise.
    pub fn rotate_left() -> Self {
        line("M2.75 5.75A5.6 5.6 0 1 1 2.9 10.5M2.25 2.25V6H6")
    }

    /// An arrow that goes round clockwise.
    pub fn rotate_right() -> Self {
        line("M13.25 5.75A5.6 5.6 0 1 0 13.1 10.5M13.75 2.25V6H10")
    }

    /// Three dots in a row.
    pub fn more() -> Self {
        Self::new(joined([3.0, 8.0, 13.0].map(|x| disc(x, 8.0, 1.4))), GRID)
    }
}

fn parse(data: &str) -> Path {
    Path::from_svg(data).expect("the built-in icons are well formed")
}

fn line(data: &str) -> Icon {
    outline(parse(data))
}

fn outline(path: Path) -> Icon {
    Icon::new(path, GRID).stroked(LINE)
}

fn frame() -> Path {
    Path::rounded_rect(Rect::new(1.75, 2.75, 12.5, 10.5), 1.75)
}

fn disc(x: f64, y: f64, radius: f64) -> Path {
    Path::ellipse(Rect::new(x - radius, y - radius, 2.0 * radius, 2.0 * radius))
}

fn joined(parts: impl IntoIterator<Item = Path>) -> Path {
    parts.into_iter().fold(Path::new(), |all, part| all.append(&part))
}

/// Its centre is below the grid's, since it has one point up and two down.
fn star(outer: f64, inner: f64) -> Path {
    let corner = |index: u8| {
        let (radius, angle) = (if index.is_multiple_of(2) { outer } else { inner }, f64::from(index) * PI / 5.0);
        (8.0 + radius * angle.sin(), 8.5 - radius * angle.cos())
    };
    Path::polyline((0..10).map(corner)).close()
}
