//! Made-up songs, and the playlists that hold them.

const MOODS: [&str; 8] = ["Quiet", "Golden", "Restless", "Distant", "Paper", "Electric", "Winter", "Hollow"];
const THINGS: [&str; 7] = ["Harbour", "Lanterns", "Orchard", "Signals", "Tides", "Avenue", "Skies"];
const GENRES: [&str; 5] = ["Ambient", "Folk", "Jazz", "Piano", "Rock"];
const SONGS: usize = 100_000;

pub(crate) struct Song {
    pub(crate) title: String,
    pub(crate) genre: &'static str,
    pub(crate) seconds: usize,
    pub(crate) is_liked: bool,
}

pub(crate) struct Playlist {
    pub(crate) name: String,
    /// Indices of songs.
    pub(crate) songs: Vec<usize>,
}

pub(crate) fn songs() -> Vec<Song> {
    let song = |id: usize| Song {
        title: format!("{} {} No. {}", MOODS[id % MOODS.len()], THINGS[id % THINGS.len()], id + 1),
        genre: GENRES[id * 3 % GENRES.len()],
        seconds: 95 + id * 7919 % 300,
        is_liked: id % 6 == 2,
    };
    (0..SONGS).map(song).collect()
}

/// The first holds every song.
pub(crate) fn playlists() -> Vec<Playlist> {
    let all = [("All Songs", 0..SONGS), ("Morning", 10..18), ("Evening", 40..45), ("Road Trip", 0..0)];
    all.map(|(name, songs)| Playlist { name: name.into(), songs: songs.collect() }).into()
}
