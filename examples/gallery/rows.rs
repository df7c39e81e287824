//! Filtering and sorting photos, and dividing them into months. A large folder makes this slow, so it runs on a worker.

use std::cmp::Ordering;
use std::sync::Arc;

use jiff::civil::{Date, DateTime};
use rondo_ui::{Sort, SortDirection};

use super::photo::{Header, Photo};

/// What photos can be sorted by. Each is a column of the table.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Field {
    Name,
    #[default]
    Date,
    Size,
    Dimensions,
    Kind,
}

impl Field {
    pub(crate) const ALL: [Self; 5] = [Self::Name, Self::Date, Self::Size, Self::Dimensions, Self::Kind];

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Name => "Name",
            Self::Date => "Date",
            Self::Size => "Size",
            Self::Dimensions => "Dimensions",
            Self::Kind => "Kind",
        }
    }

    /// Texts are first sorted from A to Z, and numbers from the greatest.
    pub(crate) fn first_direction(self) -> SortDirection {
        match self {
            Self::Name | Self::Kind => SortDirection::Ascending,
            Self::Date | Self::Size | Self::Dimensions => SortDirection::Descending,
        }
    }

    pub(crate) fn first_sort(self) -> Sort {
        Sort::new(self.title(), self.first_direction())
    }

    pub(crate) fn of(sort: &Sort) -> Self {
        Self::ALL.into_iter().find(|field| field.title() == sort.column).unwrap_or_default()
    }
}

/// Which photos the user wants to see, and in what order.
#[derive(Clone, PartialEq)]
pub(crate) struct Query {
    /// A name must hold each word of this.
    pub(crate) filter: String,
    pub(crate) sort: Sort,
}

impl Default for Query {
    fn default() -> Self {
        Self { filter: String::new(), sort: Field::default().first_sort() }
    }
}

pub(crate) struct Section {
    /// The first day of the month, if the photos have dates.
    pub(crate) month: Option<Date>,
    pub(crate) count: usize,
}

/// The answer to a query.
#[derive(Default)]
pub(crate) struct Rows {
    pub(crate) query: Query,
    pub(crate) photos: Vec<Arc<Photo>>,
    /// There are none unless the order is by date.
    pub(crate) sections: Vec<Section>,
    /// Whether some headers had not been read, so that the order may yet change.
    pub(crate) is_provisional: bool,
}

/// Another worker may read a header meanwhile, so the sort uses copies.
struct Entry {
    is_unread: bool,
    header: Option<Header>,
    date: Option<DateTime>,
    photo: Arc<Photo>,
}

impl Rows {
    pub(crate) fn new(photos: &[Arc<Photo>], query: Query) -> Self {
        let (filter, field) = (query.filter.to_lowercase(), Field::of(&query.sort));
        let matches = |photo: &&Arc<Photo>| filter.split_whitespace().all(|word| photo.lowercase_name.contains(word));
        let mut entries: Vec<_> = photos.iter().filter(matches).map(Entry::new).collect();
        entries.sort_by(|a, b| query.sort.direction.apply(a.compare(b, field)).then_with(|| a.compare(b, Field::Name)));

        let months = entries.chunk_by(|a, b| a.month() == b.month());
        let sections = months.map(|entries| Section { month: entries[0].month(), count: entries.len() });
        Self {
            query,
            sections: if field == Field::Date { sections.collect() } else { Vec::new() },
            is_provisional: entries.iter().any(|entry| entry.is_unread),
            photos: entries.into_iter().map(|entry| entry.photo).collect(),
        }
    }
}

impl Entry {
    fn new(photo: &Arc<Photo>) -> Self {
        Self { is_unread: photo.is_unread(), header: photo.header(), date: photo.date(), photo: photo.clone() }
    }

    fn month(&self) -> Option<Date> {
        self.date.map(|date| date.date().first_of_month())
    }

    fn compare(&self, other: &Self, field: Field) -> Ordering {
        let (a, b) = (&self.photo, &other.photo);
        let pixels = |entry: &Self| entry.header.map(|header| header.size.area());
        let kind = |entry: &Self| entry.header.map(|header| header.kind);
        match field {
            Field::Name => natord::compare(&a.lowercase_name, &b.lowercase_name).then_with(|| a.name.cmp(&b.name)),
            Field::Date => self.date.cmp(&other.date),
            Field::Size => a.file_size.cmp(&b.file_size),
            Field::Dimensions => pixels(self).cmp(&pixels(other)),
            Field::Kind => kind(self).cmp(&kind(other)),
        }
    }
}
