//! Which of a typeface's fallbacks a string needs.
//!
//! The interface font stands for a list of a hundred families, which parley sets up for each string and then tries in
//! turn for each character. Naming the few that will be chosen first spares it both.

use parley::fontique::{QueryFamily, QueryStatus};
use parley::{FontContext, FontFamilyName, GenericFamily};
use rustc_hash::{FxHashMap, FxHashSet};

use super::style::{FamilyKey, FontFamily};

// The bundled faces get names of their own, so that they never hide an installed family.
pub(super) const BUNDLED_SANS: &str = "Rondo Bundled Sans";
pub(super) const BUNDLED_MONO: &str = "Rondo Bundled Mono";

/// The families to try for `family`, best first.
pub(super) fn candidates(family: FontFamily, fonts: &mut FontContext) -> Vec<FontFamilyName<'static>> {
    let (named, generic) = (FontFamilyName::named, FontFamilyName::Generic);
    let (first, second) = match family {
        FontFamily::System => (generic(GenericFamily::SystemUi), None),
        FontFamily::Monospace => (generic(GenericFamily::Monospace), Some(named(BUNDLED_MONO))),
        FontFamily::Named(name) => (named(name), Some(generic(GenericFamily::SystemUi))),
        FontFamily::Keyed(key) => match fonts.collection.family_names().find(|name| FamilyKey::new(name) == key) {
            Some(name) => (FontFamilyName::Named(name.to_owned().into()), Some(generic(GenericFamily::SystemUi))),
            None => (generic(GenericFamily::SystemUi), None),
        },
    };
    [Some(first), second, Some(named(BUNDLED_SANS))].into_iter().flatten().collect()
}

/// Remembers which of one typeface's candidates is the first to have each character.
#[derive(Clone)]
pub(super) struct Fallbacks {
    family: FontFamily,
    /// The candidates that have been looked at, in their order.
    names: Vec<String>,
    /// Indices into `names`.
    first_with: FxHashMap<char, Option<usize>>,
    first_has_ascii: bool,
}

impl Fallbacks {
    pub(super) fn new(family: FontFamily, fonts: &mut FontContext) -> Self {
        let mut this = Self { family, names: Vec::new(), first_with: FxHashMap::default(), first_has_ascii: false };
        this.first_has_ascii = this.needed_by(' '..='~', fonts) == [Some(0)];
        this
    }

    /// A list of families that gives `string` the fonts that all the candidates would.
    pub(super) fn families_for(&mut self, string: &str, fonts: &mut FontContext) -> Vec<FontFamilyName<'_>> {
        let in_doubt = if self.first_has_ascii && string.is_ascii() { "" } else { string };
        let needed = self.needed_by(in_doubt.chars().filter(|character| !character.is_control()), fonts);
        let names = needed.iter().filter_map(|&index| self.names.get(index?));
        let mut families: Vec<_> = names.map(|name| FontFamilyName::named(name)).collect();
        if needed.len() > 1 {
            // A letter with a mark, or a sequence of emoji, may be whole only in some other family.
            families.extend(candidates(self.family, fonts));
        }
        families
    }

    /// Ascending, and with the first family whatever the characters, because that sets the least height of a line.
    fn needed_by(&mut self, characters: impl Iterator<Item = char>, fonts: &mut FontContext) -> Vec<Option<usize>> {
        let (mut needed, mut unknown) = (vec![Some(0)], FxHashSet::default());
        for character in characters {
            match self.first_with.get(&character) {
                Some(index) if needed.contains(index) => {}
                Some(index) => needed.push(*index),
                None => _ = unknown.insert(character),
            }
        }
        if !unknown.is_empty() {
            self.look_up(unknown.clone(), fonts);
            needed.extend(unknown.iter().map(|character| self.first_with[character]));
        }
        needed.sort_unstable();
        needed.dedup();
        needed
    }

    fn look_up(&mut self, mut missing: FxHashSet<char>, fonts: &mut FontContext) {
        let (candidates, mut tried): (Vec<_>, _) = (candidates(self.family, fonts), Vec::new());
        let mut query = fonts.collection.query(&mut fonts.source_cache);
        query.set_families(candidates.iter().map(|candidate| match candidate {
            FontFamilyName::Named(name) => QueryFamily::Named(name),
            FontFamilyName::Generic(generic) => QueryFamily::Generic(*generic),
        }));
        query.matches_with(|font| {
            tried.push(font.family.0);
            tried.dedup();
            if let Some(charmap) = font.charmap() {
                let found = missing.extract_if(|&character| charmap.map(character).is_some_and(|glyph| glyph != 0));
                self.first_with.extend(found.map(|character| (character, Some(tried.len() - 1))));
            }
            if missing.is_empty() { QueryStatus::Stop } else { QueryStatus::Continue }
        });
        drop(query);
        self.first_with.extend(missing.into_iter().map(|character| (character, None)));
        for id in tried.into_iter().skip(self.names.len()) {
            self.names.push(fonts.collection.family_name(id).unwrap_or_default().into());
        }
    }
}
