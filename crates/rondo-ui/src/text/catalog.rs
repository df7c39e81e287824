//! The font families that there are: installed, added by the app, and bundled.

use std::sync::Arc;

use parley::fontique::{
    Blob, Collection, CollectionOptions, FallbackKey, FamilyId, FontInfoOverride, QueryFont, QueryStatus, Script,
    ScriptExt, SourceCache,
};
use parley::{FontContext, GenericFamily, Language};
use rustc_hash::FxHashMap;
use skrifa::raw::{FileRef, TableProvider};
use skrifa::{FontRef, Tag};

use super::locale::for_font_search;
use super::style::{FamilyKey, FontFamily};
use super::typeface::has_color;

// The bundled faces get names of their own, so that they never hide an installed family.
const BUNDLED_SANS: &str = "Rondo Bundled Sans";
const BUNDLED_MONO: &str = "Rondo Bundled Mono";
/// fontconfig lists every family for emoji, those in colour first. Opening the rest would be slow and in vain.
const EMOJI_FAMILIES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FontSource {
    /// The installed fonts, with the bundled ones as the last resort.
    System,
    /// Only the bundled fonts, and no locale, so that text looks the same on every machine.
    Bundled,
}

/// Why bytes could not be [added](crate::App::add_font) as a font.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FontError {
    /// The bytes are not a TrueType or OpenType font, or a collection of such fonts.
    #[error("not a TrueType or OpenType font")]
    NotAFont,
    /// The bytes are a WOFF or WOFF2 file, which Rondo cannot read.
    #[error("WOFF fonts cannot be read: convert the file to TTF or OTF")]
    Woff,
    /// A table that text needs is missing, cut short or malformed.
    #[error("the font is damaged: its `{0}` table cannot be read")]
    Damaged(&'static str),
}

/// A family that has been opened.
pub(super) struct Family {
    pub(super) name: String,
    pub(super) has_color: bool,
    /// Its regular fonts. A family may be split by script into several.
    fonts: Vec<QueryFont>,
}

impl Family {
    pub(super) fn covers(&self, characters: &[char]) -> bool {
        let mut charmaps = self.fonts.iter().filter_map(QueryFont::charmap);
        charmaps.any(|charmap| characters.iter().all(|&wanted| charmap.map(wanted).is_some_and(|glyph| glyph != 0)))
    }
}

#[derive(Clone)]
pub(super) struct Catalog {
    fonts: FontContext,
    /// Oldest first.
    added: Vec<FamilyId>,
    opened: FxHashMap<FamilyId, Option<Arc<Family>>>,
    answers: FxHashMap<FallbackKey, Vec<FamilyId>>,
}

impl Catalog {
    pub(super) fn new(source: FontSource) -> Self {
        let mut collection =
            Collection::new(CollectionOptions { shared: false, system_fonts: source == FontSource::System });
        for (name, data) in [
            (BUNDLED_SANS, dejavu::sans::regular()),
            (BUNDLED_SANS, dejavu::sans::bold()),
            (BUNDLED_MONO, dejavu::sans_mono::regular()),
        ] {
            let renamed = FontInfoOverride { family_name: Some(name), ..FontInfoOverride::default() };
            collection.register_fonts(Blob::new(Arc::new(data)), Some(renamed));
        }
        // Shared, so that a font has one identity, and one set of glyph images, whichever thread opened it.
        let fonts = FontContext { collection, source_cache: SourceCache::new_shared() };
        Self { fonts, added: Vec::new(), opened: FxHashMap::default(), answers: FxHashMap::default() }
    }

    /// The same fonts for parley, without its own fallbacks. Given a language, it would ask the system for those anew
    /// for every string, and would let them overrule the font that was chosen.
    pub(super) fn for_shaping(&self) -> FontContext {
        let mut fonts = self.fonts.clone();
        for (script, _) in Script::all_samples() {
            fonts.collection.set_fallbacks(*script, std::iter::empty());
        }
        fonts
    }

    /// Returns the family of the file's first font.
    pub(super) fn add(&mut self, data: Blob<u8>) -> Result<FontFamily, FontError> {
        check(data.as_ref())?;
        let mut families = self.fonts.collection.register_fonts(data, None);
        families.sort_by_key(|(_, fonts)| fonts.iter().map(|font| font.index()).min());
        for (id, _) in &families {
            self.opened.remove(id);
            if !self.added.contains(id) {
                self.added.push(*id);
            }
        }
        let name = families.first().and_then(|(id, _)| self.fonts.collection.family_name(*id));
        name.map(FontFamily::from_name).ok_or(FontError::Damaged("name"))
    }

    /// In alphabetical order, without the bundled ones.
    pub(super) fn names(&mut self) -> Vec<String> {
        let collection = &mut self.fonts.collection;
        let ids: Vec<_> = collection.family_ids().collect();
        let mut names: Vec<_> = ids.into_iter().filter_map(|id| collection.family_name(id).map(String::from)).collect();
        names.retain(|name| ![BUNDLED_SANS, BUNDLED_MONO].contains(&name.as_str()));
        names.sort_by_cached_key(|name| name.to_lowercase());
        names.dedup();
        names
    }

    /// The family that `family` names, if there is one.
    pub(super) fn named(&mut self, family: FontFamily) -> Option<FamilyId> {
        let collection = &mut self.fonts.collection;
        match family {
            FontFamily::System | FontFamily::Monospace => None,
            FontFamily::Named(name) => collection.family_id(name),
            FontFamily::Keyed(key) => {
                let name = collection.family_names().find(|name| FamilyKey::new(name) == key)?.to_owned();
                collection.family_id(&name)
            }
        }
    }

    /// The system's families for text in `family`, best first. On Linux that is a long list, and elsewhere one or two.
    pub(super) fn preferred(&mut self, family: FontFamily) -> Vec<FamilyId> {
        let generic = if family == FontFamily::Monospace { GenericFamily::Monospace } else { GenericFamily::SystemUi };
        self.fonts.collection.generic_families(generic).collect()
    }

    pub(super) fn for_emoji(&mut self) -> Vec<FamilyId> {
        self.fonts.collection.generic_families(GenericFamily::Emoji).take(EMOJI_FAMILIES).collect()
    }

    pub(super) fn for_script(&mut self, script: Script) -> Vec<FamilyId> {
        self.ask_system(script.into())
    }

    /// None, unless `language` is one of several that are written in `script`.
    pub(super) fn for_language(&mut self, script: Script, language: Option<Language>) -> Vec<FamilyId> {
        let key = FallbackKey::new(script, language.and_then(for_font_search).as_ref());
        key.locale().map_or_else(Vec::new, |_| self.ask_system(key))
    }

    /// Asks a copy of the collection, which would remember one answer for both Han and Simplified Chinese.
    fn ask_system(&mut self, key: FallbackKey) -> Vec<FamilyId> {
        let ask = || self.fonts.collection.clone().fallback_families(key).collect();
        self.answers.entry(key).or_insert_with(ask).clone()
    }

    pub(super) fn added(&self) -> Vec<FamilyId> {
        self.added.clone()
    }

    pub(super) fn bundled(&mut self, family: FontFamily) -> Vec<FamilyId> {
        let names = [BUNDLED_MONO, BUNDLED_SANS].into_iter().skip(usize::from(family != FontFamily::Monospace));
        names.filter_map(|name| self.fonts.collection.family_id(name)).collect()
    }

    /// Returns `None` if none of the family's files can be read.
    pub(super) fn open(&mut self, id: FamilyId) -> Option<&Arc<Family>> {
        let FontContext { collection, source_cache } = &mut self.fonts;
        let open = || {
            let (name, mut fonts) = (collection.family_name(id)?.to_owned(), Vec::new());
            let mut query = collection.query(source_cache);
            query.set_families([id]);
            query.matches_with(|font| {
                fonts.push(font.clone());
                QueryStatus::Continue
            });
            let font = FontRef::from_index(fonts.first()?.blob.as_ref(), fonts[0].index).ok()?;
            Some(Arc::new(Family { name, has_color: has_color(&font), fonts }))
        };
        self.opened.entry(id).or_insert_with(open).as_ref()
    }

    /// Makes this look like macOS or Windows, which have one interface font and one font for each script.
    #[cfg(test)]
    pub(super) fn pretend(&mut self, interface: &'static [u8], script: Script, for_script: &'static [u8]) {
        let collection = &mut self.fonts.collection;
        let [interface, for_script] =
            [interface, for_script].map(|data| collection.register_fonts(Blob::new(Arc::new(data)), None)[0].0);
        collection.set_generic_families(GenericFamily::SystemUi, [interface].into_iter());
        collection.set_fallbacks(script, [for_script].into_iter());
    }
}

fn check(data: &[u8]) -> Result<(), FontError> {
    if data.starts_with(b"wOF") {
        return Err(FontError::Woff);
    }
    for font in FileRef::new(data).map_err(|_| FontError::NotAFont)?.fonts() {
        let font = font.map_err(|_| FontError::NotAFont)?;
        let has = |tag: &[u8; 4]| font.table_data(Tag::new(tag)).is_some();
        let tables = [
            ("head", font.head().is_ok_and(|head| (16..=16384).contains(&head.units_per_em()))),
            ("maxp", font.maxp().is_ok()),
            ("cmap", font.cmap().is_ok()),
            // No sound font has a descender that cannot be negated.
            ("hhea", font.hhea().is_ok_and(|hhea| hhea.descender().to_i16() != i16::MIN)),
            ("vhea", !font.vhea().is_ok_and(|vhea| vhea.descender().to_i16() == i16::MIN)),
            ("OS/2", !font.os2().is_ok_and(|os2| os2.s_typo_descender() == i16::MIN)),
            ("hmtx", font.hmtx().is_ok()),
            ("name", font.name().is_ok()),
            ("glyf", has(b"glyf") && has(b"loca") || [b"CFF ", b"CFF2", b"CBDT", b"sbix"].into_iter().any(has)),
        ];
        if let Some((table, _)) = tables.into_iter().find(|(_, is_sound)| !is_sound) {
            return Err(FontError::Damaged(table));
        }
    }
    Ok(())
}
