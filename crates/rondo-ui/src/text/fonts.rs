//! This thread's fonts, and shaping with them.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use parley::fontique::{Blob, Collection, CollectionOptions, FontInfoOverride, SourceCache};
use parley::{
    FontContext, FontFamilyName, GenericFamily, LayoutContext, OverflowWrap, PlainEditor, PlainEditorDriver,
    StyleProperty,
};

use super::{FontFamily, TextStyle};
use crate::color::Color;
use crate::pixels::Scale;

pub(super) type Layout = parley::Layout<Color>;

// The bundled faces get names of their own, so that they never hide an installed family.
const BUNDLED_SANS: &str = "Rondo Bundled Sans";
const BUNDLED_MONO: &str = "Rondo Bundled Mono";

const DEFAULT_STYLE: TextStyle = TextStyle::new().family(FontFamily::System).size(14.0).color(Color::LABEL);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FontSource {
    /// The installed fonts, with the bundled ones as the last resort.
    System,
    /// Only the bundled fonts, so that text looks the same on every machine.
    Bundled,
}

#[derive(Default)]
struct Fonts {
    loading: Option<JoinHandle<Shaper>>,
    ready: Option<Shaper>,
}

thread_local! {
    static FONTS: RefCell<Fonts> = RefCell::default();
}

/// Chooses this thread's fonts. Finding the system's takes about as long as opening a window, so the two overlap.
pub(crate) fn use_fonts(source: FontSource) {
    FONTS.set(match source {
        FontSource::Bundled => Fonts { loading: None, ready: Some(Shaper::new(source)) },
        FontSource::System => {
            let loader = thread::Builder::new().name("rondo-fonts".into());
            Fonts { loading: loader.spawn(move || Shaper::new(source)).ok(), ready: None }
        }
    });
}

pub(super) fn with_shaper<R>(work: impl FnOnce(&mut Shaper) -> R) -> R {
    FONTS.with_borrow_mut(|Fonts { loading, ready }| {
        let loaded = || loading.take().and_then(|thread| thread.join().ok());
        work(ready.get_or_insert_with(|| { loaded }().unwrap_or_else(|| Shaper::new(FontSource::System))))
    })
}

pub(super) struct Shaper {
    fonts: FontContext,
    scratch: LayoutContext<Color>,
    /// The first family of the system's interface font.
    interface_family: Option<String>,
}

impl Shaper {
    fn new(source: FontSource) -> Self {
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
        let first = collection.generic_families(GenericFamily::SystemUi).next();
        let interface_family = first.and_then(|id| collection.family_name(id)).map(String::from);
        let fonts = FontContext { collection, source_cache: SourceCache::default() };
        let mut shaper = Self { fonts, scratch: LayoutContext::new(), interface_family };
        // The first text opens the default font and plans its shaping.
        shaper.shape("a", TextStyle::new(), &[], Scale::ONE, &mut Layout::new());
        shaper
    }

    pub(super) fn drive<'a>(&'a mut self, editor: &'a mut PlainEditor<Color>) -> PlainEditorDriver<'a, Color> {
        editor.driver(&mut self.fonts, &mut self.scratch)
    }

    /// Shapes `string` into `layout`, in device pixels. Spans may reach past its end.
    pub(super) fn shape(
        &mut self,
        string: &str,
        base: TextStyle,
        spans: &[(Range<usize>, TextStyle)],
        scale: Scale,
        layout: &mut Layout,
    ) {
        let mut builder = self.scratch.ranged_builder(&mut self.fonts, string, scale.factor() as f32, true);
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::Anywhere));
        // The interface font stands for a list of a hundred fallbacks, which ASCII never needs.
        let sole_family = self.interface_family.as_deref().filter(|_| base.family.is_none() && string.is_ascii());
        for property in base_properties(base) {
            match (&property, sole_family) {
                (StyleProperty::FontFamily(_), Some(name)) => builder.push_default(parley::FontFamily::named(name)),
                _ => builder.push_default(property),
            }
        }
        for (range, style) in spans.iter().take_while(|(range, _)| range.start < string.len()) {
            // Where the text was cut, either end may fall inside the ellipsis.
            let range = string.ceil_char_boundary(range.start)..string.ceil_char_boundary(range.end);
            if !range.is_empty() {
                properties(*style).for_each(|property| builder.push(property, range.clone()));
            }
        }
        builder.build_into(layout, string);
    }
}

/// The default style, and then what `style` changes.
pub(super) fn base_properties(style: TextStyle) -> impl Iterator<Item = StyleProperty<'static, Color>> {
    properties(DEFAULT_STYLE).chain(properties(style))
}

fn properties(style: TextStyle) -> impl Iterator<Item = StyleProperty<'static, Color>> {
    [
        style.family.map(|family| StyleProperty::FontFamily(parley::FontFamily::List(family_names(family)))),
        style.size.map(StyleProperty::FontSize),
        style.weight.map(|weight| StyleProperty::FontWeight(parley::FontWeight::new(weight.into()))),
        style.color.map(StyleProperty::Brush),
        style.slant.map(StyleProperty::FontStyle),
        style.underline.map(StyleProperty::Underline),
    ]
    .into_iter()
    .flatten()
}

fn family_names(family: FontFamily) -> Cow<'static, [FontFamilyName<'static>]> {
    const fn named(name: &'static str) -> FontFamilyName<'static> {
        FontFamilyName::Named(Cow::Borrowed(name))
    }
    static SYSTEM: [FontFamilyName<'static>; 2] =
        [FontFamilyName::Generic(GenericFamily::SystemUi), named(BUNDLED_SANS)];
    static MONOSPACE: [FontFamilyName<'static>; 3] =
        [FontFamilyName::Generic(GenericFamily::Monospace), named(BUNDLED_MONO), named(BUNDLED_SANS)];
    match family {
        FontFamily::System => Cow::Borrowed(&SYSTEM),
        FontFamily::Monospace => Cow::Borrowed(&MONOSPACE),
        FontFamily::Named(name) => [named(name)].into_iter().chain(SYSTEM.clone()).collect(),
    }
}
