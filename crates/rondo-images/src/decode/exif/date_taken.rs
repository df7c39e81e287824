//! When a photo was taken.

use std::fmt;
use std::io::{Cursor, Read, Seek};
use std::ops::Range;
use std::time::{Duration, SystemTime};

use super::directory::Directory;

/// What the camera's clock showed when a photo was taken. It displays as `2021-07-24 14:23:06`.
///
/// Dates compare by that clock, whatever their offsets, since many photos state none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct DateTaken {
    /// The year, such as 2021.
    pub year: u16,
    /// From 1 to 12.
    pub month: u8,
    /// From 1 to 31.
    pub day: u8,
    /// From 0 to 23.
    pub hour: u8,
    /// From 0 to 59.
    pub minute: u8,
    /// From 0 to 60.
    pub second: u8,
    /// From 0 to 999, which orders the photos of a burst. It is 0 if the file does not say.
    pub millisecond: u16,
    /// How many minutes the clock was ahead of UTC, if the file says.
    pub utc_offset_minutes: Option<i16>,
}

impl DateTaken {
    /// Converts the date to a point in time. Returns `None` if the file does not state the offset from UTC.
    pub fn to_system_time(self) -> Option<SystemTime> {
        const DAYS_TO_1970: i64 = 719_468;
        // In a year that starts in March, the leap day comes last.
        let (year, month) = (i64::from(self.year) - i64::from(self.month < 3), (i64::from(self.month) + 9) % 12);
        let days = 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + i64::from(self.day) - 1;
        let minutes = ((days - DAYS_TO_1970) * 24 + i64::from(self.hour)) * 60 + i64::from(self.minute);
        let seconds = (minutes - i64::from(self.utc_offset_minutes?)) * 60 + i64::from(self.second);
        let milliseconds = seconds * 1000 + i64::from(self.millisecond);
        let shift = if milliseconds < 0 { SystemTime::checked_sub } else { SystemTime::checked_add };
        shift(&SystemTime::UNIX_EPOCH, Duration::from_millis(milliseconds.unsigned_abs()))
    }

    /// From a block of EXIF data that starts with its order of bytes.
    pub(crate) fn from_exif(exif: &[u8]) -> Option<Self> {
        Self::from_structure(&mut Cursor::new(exif), 0)
    }

    /// From the directories whose header is at `base`. The plain `DateTime` is that of the last edit, and is ignored.
    pub(in crate::decode) fn from_structure(file: &mut (impl Read + Seek), base: u64) -> Option<Self> {
        /// The tags of the date, its fraction of a second and its offset: as taken, and as digitized.
        const TAGS: [[u16; 3]; 2] = [[0x9003, 0x9291, 0x9011], [0x9004, 0x9292, 0x9012]];
        let first = Directory::first(file, base)?;
        let mut directories = first.children(file, Directory::EXIF);
        directories.push(first);
        TAGS.iter().flat_map(|tags| directories.iter().map(move |each| (tags, each))).find_map(|(tags, directory)| {
            let [date, fraction, offset] = tags.map(|tag| directory.bytes(file, tag, 32));
            Self::parse(&date, &fraction, &offset)
        })
    }

    /// As in `2021:07:24 14:23:06`, `58` and `-07:00`. A clock that was never set writes zeros or spaces.
    fn parse(date: &[u8], fraction: &[u8], offset: &[u8]) -> Option<Self> {
        let pair = |at: usize| digits(date, at..at + 2).map(|number| number as u8);
        let (year, month, day) = (digits(date, 0..4).filter(|&year| year > 0)?, pair(5)?, pair(8)?);
        let (hour, minute, second) = (pair(11)?, pair(14)?, pair(17)?);
        let days = match month {
            2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => return None,
        };
        let millisecond =
            [100, 10, 1].iter().zip(0..).map_while(|(worth, at)| Some(worth * digits(fraction, at..at + 1)?)).sum();
        let utc_offset_minutes = match (offset.first(), digits(offset, 1..3), digits(offset, 4..6)) {
            (Some(b'+'), Some(hours @ ..24), Some(minutes @ ..60)) => Some((hours * 60 + minutes).cast_signed()),
            (Some(b'-'), Some(hours @ ..24), Some(minutes @ ..60)) => Some(-(hours * 60 + minutes).cast_signed()),
            _ => None,
        };
        let is_valid = (1..=days).contains(&day) && hour < 24 && minute < 60 && second <= 60;
        is_valid.then_some(Self { year, month, day, hour, minute, second, millisecond, utc_offset_minutes })
    }
}

fn digits(text: &[u8], place: Range<usize>) -> Option<u16> {
    text.get(place)?.iter().try_fold(0, |number, &digit| Some(number * 10 + char::from(digit).to_digit(10)? as u16))
}

impl fmt::Display for DateTaken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { year, month, day, hour, minute, second, .. } = self;
        write!(f, "{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
    }
}
