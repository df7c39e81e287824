//! The languages that text is taken to be in when its style names none.

use parley::Language;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Locale {
    pub(super) language: Option<Language>,
    /// The first of the user's languages that is written with Han characters. It need not be their first.
    han: Option<Language>,
}

impl Locale {
    pub(super) fn of_user() -> Self {
        let languages: Vec<_> = sys_locale::get_locales().filter_map(|tag| parse_language(&tag)).collect();
        Self { language: languages.first().copied(), han: languages.into_iter().find(uses_han) }
    }

    /// The language whose forms Han characters take, in text that is said to be in `language`.
    pub(super) fn for_han(&self, language: Option<Language>) -> Option<Language> {
        language.filter(uses_han).or(self.han)
    }
}

/// Reads a tag such as `zh-Hant`, or a POSIX locale such as `ja_JP.UTF-8`.
pub(super) fn parse_language(tag: &str) -> Option<Language> {
    Language::parse_prefix(tag.split(['\0', '.', '@']).next()?).ok().map(|(language, _)| language)
}

fn uses_han(language: &Language) -> bool {
    matches!(language.language(), "zh" | "yue" | "ja" | "ko")
}

/// `language` as fontique knows it, which for most is without a region, and for Chinese is by region alone.
pub(super) fn for_font_search(language: Language) -> Option<Language> {
    let tag = match (language.language(), language.script()) {
        ("zh" | "yue", Some("Hans")) => "zh-CN",
        ("yue", _) => "zh-HK",
        ("zh" | "ku" | "pa" | "ps" | "ti", _) => return Some(language),
        (bare, _) => bare,
    };
    parse_language(tag)
}
