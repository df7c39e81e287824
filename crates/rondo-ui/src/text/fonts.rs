//! This thread's fonts, and shaping with them.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;
use parley::fontique::Blob;
use parley::{BaseDirection, FontContext, FontFamilyName, FontStyle, FontWeight, LayoutContext};

use super::catalog::{Catalog, FontError, FontSource};
use super::empty_dictionaries::EmptyDictionaries;
use super::fallback::{Choice, Chooser, Fallbacks};
use super::latin_face::LatinFace;
use super::locale::Locale;
use super::runs::Runs;
use super::style::{FontFamily, TextStyle};
use super::styled::Span;
use super::unicode::KEYCAP;
use crate::pixels::Scale;

pub(super) type Layout = parley::Layout<()>;

type ParleyStyle<'a> = parley::TextStyle<'a, 'static, ()>;

/// More styles than a window shows at once.
const MAX_FACES: usize = 64;
/// parley numbers a paragraph's styles with 16 bits. Spans with further ones get the font of the text around them.
const MAX_STYLES: usize = u16::MAX as usize;
/// A span shares its number with an equal style among this many before it.
const RECENT_STYLES: usize = 32;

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

/// Adds the fonts in a file to this thread's. Text that has been shaped stays as it is.
pub(crate) fn add_font(bytes: Cow<'static, [u8]>) -> Result<FontFamily, FontError> {
    with_shaper(|shaper| {
        let family = shaper.fallbacks.catalog().add(Blob::new(Arc::new(bytes)))?;
        shaper.fonts = shaper.fallbacks.catalog().for_shaping();
        shaper.faces.clear();
        Ok(family)
    })
}

pub(crate) fn font_names() -> Vec<String> {
    with_shaper(|shaper| shaper.fallbacks.catalog().names())
}

/// What shaping depends on, apart from the text.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ShapingOptions {
    pub(super) style: TextStyle,
    pub(super) scale: Scale,
    pub(super) direction: BaseDirection,
}

impl ShapingOptions {
    const PLAIN: Self = Self::new(TextStyle::new(), Scale::ONE);

    pub(super) const fn new(style: TextStyle, scale: Scale) -> Self {
        Self { style, scale, direction: BaseDirection::Auto }
    }
}

/// Shapes `string` into `layout`, in device pixels. The spans are in order, and do not overlap.
pub(super) fn shape(string: &str, shaping: ShapingOptions, spans: impl IntoIterator<Item = Span>, layout: &mut Layout) {
    with_shaper(|shaper| shaper.shape(string, shaping, spans, layout));
}

/// Lends `work` the style's own font, and a buffer to shape with. It must not [`shape`].
pub(super) fn with_latin_face<R>(
    shaping: ShapingOptions,
    work: impl FnOnce(&LatinFace, &mut harfrust::Buffer) -> R,
) -> R {
    with_shaper(|shaper| shaper.with_latin_face(shaping, work))
}

/// Runs `work`, which may [`shape`], for each item, on this thread and on others with its fonts: `threads` in all, if
/// there are so many cores.
pub(super) fn shape_each<T: Send>(items: &mut [T], threads: usize, work: impl Fn(&mut T) + Sync) {
    if threads <= 1 {
        return items.iter_mut().for_each(work);
    }
    let queue = Mutex::new(items.iter_mut());
    let drain = || std::iter::from_fn(|| queue.lock().next()).for_each(&work);
    thread::scope(|scope| {
        for _ in 1..threads.min(thread::available_parallelism().map_or(1, usize::from)) {
            let (fonts, fallbacks) = with_shaper(|shaper| (shaper.fonts.clone(), shaper.fallbacks.clone()));
            let help = move || {
                let ready = Some(Shaper::with_fonts(fonts, fallbacks));
                FONTS.set(Fonts { loading: None, ready });
                drain();
            };
            // If no thread can start, this one does it all.
            thread::Builder::new().name("rondo-shaping".into()).spawn_scoped(scope, help).ok();
        }
        drain();
    });
}

fn with_shaper<R>(work: impl FnOnce(&mut Shaper) -> R) -> R {
    FONTS.with_borrow_mut(|Fonts { loading, ready }| {
        let loaded = || loading.take().and_then(|thread| thread.join().ok());
        work(ready.get_or_insert_with(|| { loaded }().unwrap_or_else(|| Shaper::new(FontSource::System))))
    })
}

struct Shaper {
    fonts: FontContext,
    scratch: LayoutContext<()>,
    fallbacks: Fallbacks,
    /// Oldest first.
    faces: VecDeque<(ShapingOptions, LatinFace)>,
    buffer: harfrust::Buffer,
}

impl Shaper {
    fn new(source: FontSource) -> Self {
        let catalog = Catalog::new(source);
        let locale = if source == FontSource::System { Locale::of_user() } else { Locale::default() };
        let mut shaper = Self::with_fonts(catalog.for_shaping(), Fallbacks::new(catalog, locale));
        // The first text opens the default font and plans its shaping.
        shaper.with_latin_face(ShapingOptions::PLAIN, |face, buffer| face.shape("a", buffer, &mut Default::default()));
        shaper
    }

    fn with_fonts(fonts: FontContext, fallbacks: Fallbacks) -> Self {
        let faces = VecDeque::new();
        Self { fonts, scratch: LayoutContext::new(), fallbacks, faces, buffer: harfrust::Buffer::new() }
    }

    fn with_latin_face<R>(
        &mut self,
        shaping: ShapingOptions,
        work: impl FnOnce(&LatinFace, &mut harfrust::Buffer) -> R,
    ) -> R {
        let shaping = ShapingOptions::new(shaping.style.font_only(), shaping.scale);
        let known = self.faces.iter().rposition(|(known, _)| *known == shaping);
        let index = known.unwrap_or_else(|| self.add_face(shaping));
        work(&self.faces[index].1, &mut self.buffer)
    }

    fn add_face(&mut self, shaping: ShapingOptions) -> usize {
        let mut sample = Layout::new();
        self.shape(&LatinFace::sample_text(), shaping, [], &mut sample);
        let chooser = chooser(&mut self.fallbacks, shaping.style);
        let (language, is_own) = (chooser.plain().language, chooser.has_ascii());
        let face = LatinFace::new(sample, language, is_own, self.faces.iter().map(|(_, face)| face));
        if self.faces.len() == MAX_FACES {
            self.faces.pop_front();
        }
        self.faces.push_back((shaping, face));
        self.faces.len() - 1
    }

    fn shape(
        &mut self,
        string: &str,
        shaping: ShapingOptions,
        spans: impl IntoIterator<Item = Span>,
        layout: &mut Layout,
    ) {
        let ShapingOptions { style, scale, direction } = shaping;
        let pieces = self.pieces(string, style, spans);
        let base = Font { style: style.font_only(), choice: chooser(&mut self.fallbacks, style).plain().clone() };
        let string = without_broken_keycaps(string, &pieces);
        // The builder that takes ranges would look up parley's own default families for every string.
        let mut builder = self.scratch.style_run_builder(&mut self.fonts, &string, scale.factor() as f32, true);
        builder.set_base_direction(direction);
        builder.set_dictionary_provider(Some(&EmptyDictionaries));
        let mut styles = vec![(&base, builder.push_style(base.for_parley()))];
        for (range, font) in &pieces {
            let index = match styles.iter().rev().take(RECENT_STYLES).find(|(known, _)| *known == font) {
                Some((_, index)) => *index,
                None if styles.len() > MAX_STYLES => styles[0].1,
                None => styles.push_mut((font, builder.push_style(font.for_parley()))).1,
            };
            builder.push_style_run(index, range.clone());
        }
        builder.build_into(layout, &string);
    }

    /// Divides all of `string` wherever its font changes.
    fn pieces(&mut self, string: &str, base: TextStyle, spans: impl IntoIterator<Item = Span>) -> Vec<Piece> {
        let (mut styles, mut end) = (Runs::default(), 0);
        for (range, style) in spans {
            let range = string.ceil_char_boundary(range.start)..string.ceil_char_boundary(range.end);
            styles.push(std::mem::replace(&mut end, range.end)..range.start, base.font_only());
            styles.push(range, style.in_font(&base).or(base).font_only());
        }
        styles.push(end..string.len(), base.font_only());
        let mut pieces = Vec::new();
        for (Range { start, end }, &style) in styles.within(0..string.len()) {
            chooser(&mut self.fallbacks, style).divide(&string[start..end], |range, choice| {
                pieces.push((start + range.start..start + range.end, Font { style, choice }));
            });
        }
        pieces
    }
}

type Piece = (Range<usize>, Font);

/// All that parley is told about a piece of text.
#[derive(PartialEq)]
struct Font {
    style: TextStyle,
    choice: Choice,
}

impl Font {
    fn for_parley(&self) -> ParleyStyle<'_> {
        ParleyStyle {
            font_family: parley::FontFamily::List(self.choice.names().map(FontFamilyName::named).collect()),
            font_size: self.style.font_size(),
            font_weight: self.style.weight.map_or(FontWeight::NORMAL, |weight| FontWeight::new(weight.get().into())),
            font_style: if self.style.is_italic() { FontStyle::Italic } else { FontStyle::Normal },
            locale: self.choice.language,
            ..ParleyStyle::default()
        }
    }
}

fn chooser(fallbacks: &mut Fallbacks, style: TextStyle) -> Chooser<'_> {
    fallbacks.chooser(style.family.unwrap_or(FontFamily::System), style.language.and_then(|tag| tag.parse()))
}

/// Only an emoji font draws a keycap around its digit. Other fonts draw it, or their box for a missing glyph, over the
/// text next to it, so there it gives way to an invisible character of the same length.
fn without_broken_keycaps<'a>(string: &'a str, pieces: &[Piece]) -> Cow<'a, str> {
    let mut string = Cow::Borrowed(string);
    for (range, _) in pieces.iter().filter(|(_, font)| font.choice.lacks_keycap) {
        let mended = string[range.clone()].replace(KEYCAP, "\u{200c}");
        string.to_mut().replace_range(range.clone(), &mended);
    }
    string
}
