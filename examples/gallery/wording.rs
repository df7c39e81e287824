//! Numbers and dates as the user reads them.

use jiff::civil::{Date, DateTime};
use rondo_ui::PixelSize;

/// Stands for a value that is not known.
pub(crate) const UNKNOWN: &str = "–";

pub(crate) fn number(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", self::number(number / 1000), number % 1000),
    }
}

pub(crate) fn pictures(count: usize) -> String {
    format!("{} picture{}", number(count), if count == 1 { "" } else { "s" })
}

pub(crate) fn file_size(bytes: u64) -> String {
    match bytes {
        ..1000 => format!("{bytes} bytes"),
        1000..999_500 => format!("{:.0} kB", bytes as f64 / 1e3),
        999_500..999_950_000 => format!("{:.1} MB", bytes as f64 / 1e6),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

pub(crate) fn dimensions(size: PixelSize) -> String {
    format!("{} × {}", size.width, size.height)
}

pub(crate) fn date(date: DateTime) -> String {
    date.strftime("%-d %b %Y, %H:%M").to_string()
}

pub(crate) fn month(month: Option<Date>) -> String {
    month.map_or("No date".into(), |month| month.strftime("%B %Y").to_string())
}
