//! This thread's fonts, and shaping with them.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;
use parley::fontique::{Blob, Collection, CollectionOptions, FontInfoOverride, SourceCache};
use parley::{BaseDirection, FontContext, FontStyle, Glyph, InlineBox, LayoutContext, LineHeight, OverflowWrap};
use rustc_hash::FxHashMap;

use super::ascii_face::AsciiFace;
use super::fallback::{BUNDLED_MONO, BUNDLED_SANS, Fallbacks, candidates};
use super::style::{DEFAULT_COLOR, DEFAULT_SIZE, FontFamily, Look, TextStyle};
use super::styled::Span;
use crate::pixels::Scale;

pub(super) type Layout = parley::Layout<Look>;

type ParleyStyle<'a> = parley::TextStyle<'a, 'static, Look>;

/// More styles than a window shows at once.
const MAX_FACES: usize = 64;
/// parley numbers a paragraph's styles with 16 bits. Spans with further ones look like the text around them.
const MAX_STYLES: usize = u16::MAX as usize;
/// A span shares its number with an equal style among this many before it.
const RECENT_STYLES: usize = 32;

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

/// What shaping depends on, apart from the text.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Setting {
    pub(super) style: TextStyle,
    pub(super) scale: Scale,
    pub(super) direction: BaseDirection,
}

impl Setting {
    const PLAIN: Self = Self::new(TextStyle::new(), Scale::ONE);

    pub(super) const fn new(style: TextStyle, scale: Scale) -> Self {
        Self { style, scale, direction: BaseDirection::Auto }
    }

    /// The setting for a part of `whole`, which takes its direction from the first letter of that and not of its own.
    pub(super) fn within(self, whole: &str) -> Self {
        let mut isolates = 0_usize;
        // Direction marks count as letters, and isolated text does not count.
        let has_a_say = |character: char| {
            match character {
                '\u{2066}'..='\u{2068}' => isolates += 1,
                '\u{2069}' => isolates = isolates.saturating_sub(1),
                '\n' => isolates = 0,
                _ => {}
            }
            isolates == 0 && (character.is_alphabetic() || matches!(character, '\u{200e}' | '\u{200f}' | '\u{61c}'))
        };
        let is_rtl = whole.matches(has_a_say).next().is_some_and(|letter| {
            let mut layout = Layout::new();
            shape(letter, Self::PLAIN, [], &mut layout);
            layout.is_rtl()
        });
        Self { direction: if is_rtl { BaseDirection::Rtl } else { BaseDirection::Ltr }, ..self }
    }
}

/// Shapes `string` into `layout`, in device pixels. The spans are in order, and do not overlap.
pub(super) fn shape(string: &str, setting: Setting, spans: impl IntoIterator<Item = Span>, layout: &mut Layout) {
    shape_with_boxes(string, setting, spans, [], layout);
}

/// Like [`shape`]. The boxes are sized in device pixels, and each that is in the flow has a U+FFFC of its own.
pub(super) fn shape_with_boxes(
    string: &str,
    setting: Setting,
    spans: impl IntoIterator<Item = Span>,
    boxes: impl IntoIterator<Item = InlineBox>,
    layout: &mut Layout,
) {
    with_shaper(|shaper| shaper.shape(string, setting, spans, boxes, layout));
}

/// Shapes printable ASCII into `glyphs` and returns their face, unless no one font has all of that.
pub(super) fn shape_ascii(string: &str, setting: Setting, glyphs: &mut Vec<Glyph>) -> Option<Arc<AsciiFace>> {
    with_shaper(|shaper| shaper.shape_ascii(string, setting, glyphs))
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
                let ready = Some(Shaper { fallbacks, ..Shaper::with_fonts(fonts) });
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
    scratch: LayoutContext<Look>,
    fallbacks: FxHashMap<FontFamily, Fallbacks>,
    /// Oldest first.
    faces: VecDeque<(Setting, Option<Arc<AsciiFace>>)>,
    buffer: harfrust::Buffer,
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
        // Shared, so that a font has one identity, and one set of glyph images, whichever thread opened it.
        let fonts = FontContext { collection, source_cache: SourceCache::new_shared() };
        let mut shaper = Self::with_fonts(fonts);
        // The first text opens the default font and plans its shaping.
        shaper.shape_ascii("a", Setting::PLAIN, &mut Vec::new());
        shaper
    }

    fn with_fonts(fonts: FontContext) -> Self {
        let (fallbacks, faces) = Default::default();
        Self { fonts, scratch: LayoutContext::new(), fallbacks, faces, buffer: harfrust::Buffer::new() }
    }

    fn shape_ascii(&mut self, string: &str, setting: Setting, glyphs: &mut Vec<Glyph>) -> Option<Arc<AsciiFace>> {
        let setting = Setting { style: TextStyle { color: None, background: None, ..setting.style }, ..setting };
        let known = self.faces.iter().rfind(|(known, _)| *known == setting).map(|(_, face)| face.clone());
        let face = known.unwrap_or_else(|| self.add_face(setting))?;
        face.shape(string, &mut self.buffer, glyphs);
        Some(face)
    }

    fn add_face(&mut self, setting: Setting) -> Option<Arc<AsciiFace>> {
        let mut sample = Layout::new();
        self.shape(&AsciiFace::sample_text(), setting, [], [], &mut sample);
        let face = AsciiFace::new(sample, self.faces.iter().filter_map(|(_, face)| face.as_deref())).map(Arc::new);
        if self.faces.len() == MAX_FACES {
            self.faces.pop_front();
        }
        self.faces.push_back((setting, face.clone()));
        face
    }

    fn shape(
        &mut self,
        string: &str,
        setting: Setting,
        spans: impl IntoIterator<Item = Span>,
        boxes: impl IntoIterator<Item = InlineBox>,
        layout: &mut Layout,
    ) {
        let Setting { style, scale, direction } = setting;
        let family = style.family.unwrap_or(FontFamily::System);
        let spans: Vec<_> = spans.into_iter().collect();
        let mut lists = FxHashMap::default();
        for family in spans.iter().filter_map(|(_, style)| style.family) {
            lists.entry(family).or_insert_with(|| candidates(family, &mut self.fonts));
        }
        let fallbacks = self.fallbacks.entry(family).or_insert_with(|| Fallbacks::new(family, &mut self.fonts));
        let families = fallbacks.families_for(string, &mut self.fonts);
        // The builder that takes ranges would look up parley's own default families for every string.
        let mut builder = self.scratch.style_run_builder(&mut self.fonts, string, scale.factor() as f32, true);
        builder.set_base_direction(direction);
        let plain = ParleyStyle {
            font_family: parley::FontFamily::List(Cow::Borrowed(&families)),
            font_size: DEFAULT_SIZE,
            brush: Look { color: DEFAULT_COLOR, background: None },
            overflow_wrap: OverflowWrap::Anywhere,
            ..ParleyStyle::default()
        };
        let base = restyled(plain, style, None);
        let (base_index, mut styles, mut end) = (builder.push_style(base.clone()), Vec::new(), 0);
        for (range, style) in spans {
            // Where the text was cut, either end may fall inside the ellipsis.
            let range = string.ceil_char_boundary(range.start)..string.ceil_char_boundary(range.end);
            let known = styles.iter().rev().take(RECENT_STYLES).find(|(known, _)| *known == style).map(|known| known.1);
            if range.is_empty() || known.is_none() && styles.len() == MAX_STYLES {
                continue;
            }
            let index = known.unwrap_or_else(|| {
                styles
                    .push_mut((
                        style,
                        builder.push_style(restyled(base.clone(), style, style.family.map(|family| &*lists[&family]))),
                    ))
                    .1
            });
            if end < range.start {
                builder.push_style_run(base_index, end..range.start);
            }
            end = range.end;
            builder.push_style_run(index, range);
        }
        if end < string.len() {
            builder.push_style_run(base_index, end..);
        }
        boxes.into_iter().for_each(|inline| builder.push_inline_box(inline));
        builder.build_into(layout, string);
    }
}

/// `base`, with what `style` sets.
fn restyled<'a>(
    base: ParleyStyle<'a>,
    style: TextStyle,
    families: Option<&'a [parley::FontFamilyName<'a>]>,
) -> ParleyStyle<'a> {
    ParleyStyle {
        font_family: families.map_or(base.font_family, |families| parley::FontFamily::List(families.into())),
        font_size: style.size.map_or(base.font_size, |size| size.within(base.font_size)),
        font_weight: style.weight.map_or(base.font_weight, |weight| parley::FontWeight::new(weight.into())),
        font_style: style
            .italic
            .map_or(base.font_style, |italic| if italic { FontStyle::Italic } else { FontStyle::Normal }),
        line_height: style.line_height.map_or(base.line_height, LineHeight::FontSizeRelative),
        locale: style.language.and_then(|tag| tag.parse()).or(base.locale),
        brush: Look {
            color: style.color.unwrap_or(base.brush.color),
            background: style.background.or(base.brush.background),
        },
        has_strikethrough: style.strikethrough.unwrap_or(base.has_strikethrough),
        has_underline: style.underline.unwrap_or(base.has_underline),
        ..base
    }
}
