//! Choosing a font for each grapheme.
//!
//! parley would set up a list of a hundred families for each string, and take the first that has the characters, even
//! if that is a black and white emoji or a Han character of the wrong language. So it is told which family to use.

use std::ops::Range;
use std::sync::Arc;

use parley::Language;
use parley::fontique::{FamilyId, Script};
use rustc_hash::FxHashMap;
use unicode_segmentation::UnicodeSegmentation;

use super::catalog::{Catalog, Family};
use super::locale::Locale;
use super::style::FontFamily;
use super::unicode::{HAN, KEYCAP, LATIN, Presentation, makes_emoji, needs_glyph, script_of};

/// More typefaces, and more graphemes in one, than a document has. Past these, what was found is forgotten.
const MAX_TYPEFACES: usize = 64;
const MAX_GRAPHEMES: usize = 16_384;
/// Longer graphemes are chosen for by their start. No emoji is so long.
const MAX_GRAPHEME_BYTES: usize = 64;

/// How to shape some graphemes.
#[derive(Clone)]
pub(super) struct Choice {
    /// The typeface's own family, where that should be tried first. parley may find there the same letter composed in
    /// another way.
    own: Option<Arc<Family>>,
    family: Arc<Family>,
    pub(super) language: Option<Language>,
    /// Whether these are keycaps that no emoji font draws.
    pub(super) lacks_keycap: bool,
}

impl Choice {
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.own.iter().chain([&self.family]).map(|family| family.name.as_str())
    }
}

impl PartialEq for Choice {
    fn eq(&self, other: &Self) -> bool {
        let key = |this: &Self| {
            (this.own.as_ref().map(Arc::as_ptr), Arc::as_ptr(&this.family), this.language, this.lacks_keycap)
        };
        key(self) == key(other)
    }
}

#[derive(Clone)]
pub(super) struct Fallbacks {
    catalog: Catalog,
    locale: Locale,
    typefaces: FxHashMap<(FontFamily, Option<Language>), FamilyChoices>,
}

impl Fallbacks {
    pub(super) fn new(catalog: Catalog, locale: Locale) -> Self {
        Self { catalog, locale, typefaces: FxHashMap::default() }
    }

    /// Forgets the choices made so far, because the caller may add fonts.
    pub(super) fn catalog(&mut self) -> &mut Catalog {
        self.typefaces.clear();
        &mut self.catalog
    }

    /// The choices for text in `family` that is said to be in `language`.
    pub(super) fn chooser(&mut self, family: FontFamily, language: Option<Language>) -> Chooser<'_> {
        if self.typefaces.len() > MAX_TYPEFACES {
            self.typefaces.clear();
        }
        let (catalog, locale) = (&mut self.catalog, self.locale);
        let new = || FamilyChoices::new(family, language.or(locale.language), catalog);
        let choices = self.typefaces.entry((family, language)).or_insert_with(new);
        Chooser { catalog, locale, choices }
    }
}

/// A family and a language, and what has been chosen for them.
#[derive(Clone)]
struct FamilyChoices {
    family: FontFamily,
    /// Whether the app asked for this very font, and not for the system's choice.
    is_named: bool,
    /// The choice for text that needs no fallback.
    plain: Choice,
    has_ascii: bool,
    chosen: FxHashMap<Box<str>, Choice>,
}

impl FamilyChoices {
    fn new(family: FontFamily, language: Option<Language>, catalog: &mut Catalog) -> Self {
        let named = catalog.named(family).and_then(|id| catalog.open(id).cloned());
        let is_named = named.is_some();
        let own = named.or_else(|| {
            let mut ids = catalog.preferred(family).into_iter().chain(catalog.bundled(family));
            ids.find_map(|id| catalog.open(id).cloned())
        });
        let own = own.expect("the bundled fonts can be read");
        let has_ascii = own.covers(&(' '..='~').collect::<Vec<_>>());
        let plain = Choice { own: None, family: own, language, lacks_keycap: false };
        Self { family, is_named, plain, has_ascii, chosen: FxHashMap::default() }
    }
}

/// Where a font may be found.
#[derive(Clone, Copy)]
enum FontLocation {
    Own,
    Added,
    Emoji,
    Language(Script, Option<Language>),
    Preferred,
    Script(Script),
    Bundled,
}

/// How well a family suits a grapheme, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    None,
    FirstCharacter,
    WrongPresentation,
    Whole,
}

pub(super) struct Chooser<'a> {
    catalog: &'a mut Catalog,
    locale: Locale,
    choices: &'a mut FamilyChoices,
}

impl Chooser<'_> {
    pub(super) fn plain(&self) -> &Choice {
        &self.choices.plain
    }

    /// Whether the typeface's own family has all of printable ASCII.
    pub(super) fn has_ascii(&self) -> bool {
        self.choices.has_ascii
    }

    /// Divides `string` into the longest ranges that have one choice.
    pub(super) fn divide(&mut self, string: &str, mut each: impl FnMut(Range<usize>, Choice)) {
        let mut current = (0, self.plain().clone());
        if !self.is_plain(string) {
            for (start, grapheme) in string.grapheme_indices(true) {
                if let Some(next) = self.choice_unless(grapheme, &current.1) {
                    let (from, choice) = std::mem::replace(&mut current, (start, next));
                    if from < start {
                        each(from..start, choice);
                    }
                }
            }
        }
        each(current.0..string.len(), current.1);
    }

    /// Most text needs no fallback, and then it need not be divided into graphemes.
    fn is_plain(&mut self, string: &str) -> bool {
        let (has_ascii, plain) = (self.choices.has_ascii, self.plain().clone());
        has_ascii && string.is_ascii()
            || string.chars().filter(|character| !(has_ascii && character.is_ascii())).all(|character| {
                !makes_emoji(character) && self.choice_unless(character.encode_utf8(&mut [0; 4]), &plain).is_none()
            })
    }

    /// The choice for `grapheme`, unless that is `same`.
    fn choice_unless(&mut self, grapheme: &str, same: &Choice) -> Option<Choice> {
        let grapheme = &grapheme[..grapheme.floor_char_boundary(MAX_GRAPHEME_BYTES)];
        if let Some(known) = self.choices.chosen.get(grapheme) {
            return (known != same).then(|| known.clone());
        }
        if self.choices.chosen.len() == MAX_GRAPHEMES {
            self.choices.chosen.clear();
        }
        let choice = self.choose(grapheme);
        self.choices.chosen.insert(grapheme.into(), choice.clone());
        (choice != *same).then_some(choice)
    }

    fn choose(&mut self, grapheme: &str) -> Choice {
        let needed: Vec<_> = grapheme.chars().filter(|&character| needs_glyph(character)).collect();
        let Choice { family: own, language, .. } = self.plain().clone();
        let Some(&first) = needed.first() else { return self.plain().clone() };
        let (script, presentation) = (script_of(first), Presentation::of(grapheme));
        let language = if script == HAN { self.locale.for_han(language).or(language) } else { language };
        let (mut best, mut family) = (Fit::None, own.clone());
        'search: for (location, wants_color) in self.locations(script, language, presentation) {
            for candidate in self.families(location) {
                let Some(candidate) = candidate.map_or(Some(&own), |id| self.catalog.open(id)) else { continue };
                let fit = match (candidate.covers(&needed), wants_color) {
                    (true, Some(color)) if color != candidate.has_color => Fit::WrongPresentation,
                    (true, _) => Fit::Whole,
                    (false, _) if needed.len() > 1 && candidate.covers(&[first]) => Fit::FirstCharacter,
                    (false, _) => Fit::None,
                };
                if fit > best {
                    (best, family) = (fit, candidate.clone());
                }
                if best == Fit::Whole {
                    break 'search;
                }
            }
        }
        let own = (presentation == Presentation::Text && !own.covers(&needed) && best > Fit::None).then_some(own);
        let own = own.filter(|own| !Arc::ptr_eq(own, &family));
        if needed[1..].contains(&KEYCAP) && !(presentation == Presentation::Emoji && family.has_color) {
            return Choice { lacks_keycap: true, ..self.choose(first.encode_utf8(&mut [0; 4])) };
        }
        Choice { own, family, language, lacks_keycap: false }
    }

    /// Where to look, in order, each with whether a font from there should be in colour.
    fn locations(
        &self,
        script: Script,
        language: Option<Language>,
        wanted: Presentation,
    ) -> Vec<(FontLocation, Option<bool>)> {
        let mut locations = Vec::new();
        if wanted == Presentation::Emoji {
            locations.extend(
                [FontLocation::Own, FontLocation::Added, FontLocation::Emoji].map(|location| (location, Some(true))),
            );
        }
        // The system chose its interface font for the user's own language.
        if script == HAN && !self.choices.is_named && language != self.locale.for_han(None) {
            locations.push((FontLocation::Language(script, language), None));
        }
        locations.push((FontLocation::Own, None));
        let (by_language, by_script) = (FontLocation::Language(script, language), FontLocation::Script(script));
        let (symbols, more_symbols) = (FontLocation::Script(LATIN), FontLocation::Script(HAN));
        let rest = [
            by_language,
            FontLocation::Preferred,
            by_script,
            symbols,
            more_symbols,
            FontLocation::Added,
            FontLocation::Bundled,
        ];
        locations.extend(rest.into_iter().chain([FontLocation::Emoji]).map(|location| (location, Some(false))));
        locations
    }

    /// `None` stands for the typeface's own family.
    fn families(&mut self, location: FontLocation) -> Vec<Option<FamilyId>> {
        let ids = match location {
            FontLocation::Own => return vec![None],
            FontLocation::Added => self.catalog.added(),
            FontLocation::Emoji => self.catalog.for_emoji(),
            FontLocation::Language(script, language) => self.catalog.for_language(script, language),
            FontLocation::Preferred => self.catalog.preferred(self.choices.family),
            FontLocation::Script(script) => self.catalog.for_script(script),
            FontLocation::Bundled => self.catalog.bundled(self.choices.family),
        };
        ids.into_iter().map(Some).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::catalog::FontSource;

    #[test]
    fn the_systems_font_for_a_script_comes_before_the_bundled_one() {
        let mut catalog = Catalog::new(FontSource::Bundled);
        catalog.pretend(dejavu::serif::regular(), Script::from_bytes(*b"Arab"), dejavu::sans_mono::regular());
        let (mut fallbacks, text, mut found) = (Fallbacks::new(catalog, Locale::default()), "Hi سلام שלום", Vec::new());
        let mut chooser = fallbacks.chooser(FontFamily::System, None);
        chooser.divide(text, |range, choice| found.push(format!("{}: {}", &text[range], choice.family.name)));
        assert_eq!(
            found,
            ["Hi : DejaVu Serif", "سلام: DejaVu Sans Mono", " : DejaVu Serif", "שלום: Rondo Bundled Sans"]
        );
    }
}
