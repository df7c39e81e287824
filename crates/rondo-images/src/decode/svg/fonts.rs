//! The system's fonts for the text in drawings. They are looked for only once a drawing has text.

use std::sync::LazyLock;

use fontique::{
    Attributes, Collection, CollectionOptions, FamilyId, FontStyle, FontWeight, FontWidth, GenericFamily, QueryFamily,
    QueryFont, QueryStatus, Script, SourceCache,
};
use parking_lot::Mutex;
use resvg::usvg::{self, Font, FontData, FontFamily, FontKey, FontResolver};
use rustc_hash::FxHashSet;
use unicode_script::UnicodeScript;

/// Drawings name these whether or not they are installed. A font with the same widths keeps their layout.
const SUBSTITUTES: [(&str, &str, GenericFamily); 3] = [
    ("arial helvetica", "Liberation Sans", GenericFamily::SansSerif),
    ("times georgia", "Liberation Serif", GenericFamily::Serif),
    ("courier consolas menlo monaco", "Liberation Mono", GenericFamily::Monospace),
];

static LIBRARY: LazyLock<Mutex<Library>> = LazyLock::new(|| {
    let collection = Collection::new(CollectionOptions::default());
    Mutex::new(Library { collection, files: SourceCache::default(), used: Vec::new(), missing: FxHashSet::default() })
});

struct Library {
    collection: Collection,
    files: SourceCache,
    /// A font's key is its index here.
    used: Vec<QueryFont>,
    /// The characters that no font has.
    missing: FxHashSet<char>,
}

impl Library {
    fn find(
        &mut self,
        families: &[QueryFamily<'_>],
        font: &Font,
        suits: impl Fn(FontKey, &QueryFont) -> bool,
    ) -> Option<FontKey> {
        let (mut query, mut found) = (self.collection.query(&mut self.files), None);
        query.set_families(families.iter().copied());
        query.set_attributes(attributes(font));
        query.matches_with(|candidate| {
            let index = self.used.iter().position(|used| used.family == candidate.family);
            let key = FontKey(index.unwrap_or(self.used.len()) as u64);
            if !suits(key, candidate) {
                return QueryStatus::Continue;
            }
            self.used.extend(index.is_none().then(|| candidate.clone()));
            found = Some(key);
            QueryStatus::Stop
        });
        found
    }

    fn every_family(&mut self) -> Vec<QueryFamily<'static>> {
        // In the order of their names, so that every launch chooses alike.
        let mut names: Vec<_> = self.collection.family_names().map(str::to_owned).collect();
        names.sort_unstable();
        names.iter().filter_map(|name| self.collection.family_id(name)).map(<_ as From<FamilyId>>::from).collect()
    }
}

pub(super) struct SystemFonts;

impl FontResolver for SystemFonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        let mut families = Vec::new();
        for family in font.families() {
            families.push(match family {
                FontFamily::Serif => GenericFamily::Serif.into(),
                FontFamily::SansSerif => GenericFamily::SansSerif.into(),
                FontFamily::Cursive => GenericFamily::Cursive.into(),
                FontFamily::Fantasy => GenericFamily::Fantasy.into(),
                FontFamily::Monospace => GenericFamily::Monospace.into(),
                FontFamily::Named(name) => {
                    GenericFamily::parse(name).map_or(QueryFamily::Named(name), QueryFamily::Generic)
                }
            });
            if let FontFamily::Named(name) = family {
                let name = name.to_ascii_lowercase();
                let alike =
                    SUBSTITUTES.iter().filter(|(starts, ..)| starts.split(' ').any(|start| name.starts_with(start)));
                families.extend(alike.flat_map(|&(_, name, generic)| [QueryFamily::Named(name), generic.into()]));
            }
        }
        families.push(GenericFamily::SansSerif.into());
        let mut library = LIBRARY.lock();
        library.find(&families, font, |_, _| true).or_else(|| {
            let families = library.every_family();
            library.find(&families, font, |_, _| true)
        })
    }

    fn select_fallback(&self, character: char, font: &Font, used: &[FontKey]) -> Option<FontKey> {
        let has_it = |candidate: &QueryFont| {
            candidate.charmap().and_then(|map| map.map(character)).is_some_and(|glyph| glyph != 0)
        };
        let mut library = LIBRARY.lock();
        if library.missing.contains(&character) {
            return None;
        }
        let script = Script::parse(character.script().short_name()).ok()?;
        let mut families: Vec<_> = library.collection.fallback_families(script).map(QueryFamily::Id).collect();
        families.extend([GenericFamily::SansSerif, GenericFamily::Emoji].map(QueryFamily::Generic));
        let suits = |key, candidate: &QueryFont| !used.contains(&key) && has_it(candidate);
        library.find(&families, font, suits).or_else(|| {
            let families = library.every_family();
            if library.find(&families, font, |_, candidate| has_it(candidate)).is_none() {
                library.missing.insert(character);
            }
            library.find(&families, font, suits)
        })
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        LIBRARY.lock().used.get(key.0 as usize).map(|font| FontData::new(font.blob.clone(), font.index))
    }
}

fn attributes(font: &Font) -> Attributes {
    /// In the order of usvg's `FontStretch`.
    const WIDTHS: [f32; 9] = [0.5, 0.625, 0.75, 0.875, 1.0, 1.125, 1.25, 1.5, 2.0];
    let style = match font.style() {
        usvg::FontStyle::Normal => FontStyle::Normal,
        usvg::FontStyle::Italic => FontStyle::Italic,
        usvg::FontStyle::Oblique => FontStyle::Oblique(None),
    };
    Attributes::new(
        FontWidth::from_ratio(WIDTHS[font.stretch() as usize]),
        style,
        FontWeight::new(font.weight().into()),
    )
}
