//! Themes: the colours, font and sizes that views inherit.

mod palette;
mod settings;

use std::rc::Rc;
use std::time::Duration;

use palette::{ColorChoices, Contrast, Palette};
pub use settings::DesktopSettings;

use crate::color::{Appearance, Color, premultiply};
use crate::text::{FontFamily, TextStyle};

/// No radius, gap or control is larger, so that sums of them stay sensible.
const MAX_METRIC: f64 = 4096.0;
/// A faster caret would flicker, and keep the loop busy.
const MIN_BLINK_TIME: Duration = Duration::from_millis(50);

/// The colours, font, sizes and motion settings that views inherit.
///
/// Set one on an [`App`](crate::App::set_theme), a [`Window`](crate::Window::set_theme) or any
/// [`View`](crate::View::set_theme).
///
/// ```
/// # use rondo_ui::{Color, Theme, View};
/// # let sidebar = View::new();
/// sidebar.set_theme(Theme::new().with_accent(Color::hex(0x0B7A55)).with_text_size(16.0));
/// assert_eq!(sidebar.theme().corner_radius(), 6.0);
/// ```
///
/// A theme holds only what you set. A view takes the rest from its superview, then from its window and its app, then
/// from the [desktop's settings](DesktopSettings), and last from the defaults that the getters name. A theme is cheap
/// to clone and to compare.
///
/// Lengths are logical pixels, and are clamped to the range from 0 to 4096. A NaN counts as the smallest allowed value.
#[derive(Clone, Default)]
pub struct Theme(Option<Rc<Resolved>>);

/// The choices, with the palette and the font worked out from them once so that drawing only looks them up.
struct Resolved {
    choices: Choices,
    palette: Palette,
    font: TextStyle,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Choices {
    colors: ColorChoices,
    metrics: Metrics,
    contrast: Option<Contrast>,
    reduces_motion: Option<bool>,
    double_click_time: Option<Duration>,
    caret_blink_time: Option<Duration>,
}

/// What the sizes of views may depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Metrics {
    font_family: Option<FontFamily>,
    /// How many fonts the app has added.
    font_set: u16,
    text_size: Option<f64>,
    corner_radius: Option<f64>,
    panel_radius: Option<f64>,
    spacing: Option<f64>,
    control_height: Option<f64>,
}

impl Theme {
    /// Makes a theme that sets nothing, and so inherits everything.
    pub const fn new() -> Self {
        Self(None)
    }

    /// Sets [`Color::ACCENT`]. The selection colours, [`Color::ON_ACCENT`] and [`Color::FOCUS_RING`] follow it, unless
    /// they are set too.
    #[must_use]
    pub fn with_accent(self, color: Color) -> Self {
        self.with_color(Color::ACCENT, color)
    }

    /// Sets the value of the named colour `name`, such as [`Color::SELECTION`].
    ///
    /// `color` may be [dynamic](Color::dynamic), and may refer to other named colours. If names refer to each other in
    /// a cycle, the name that closes the cycle gets its default value.
    ///
    /// # Panics
    /// If `name` is not one of the named colours.
    #[track_caller]
    #[must_use]
    pub fn with_color(self, name: Color, color: Color) -> Self {
        let Some(name) = name.name() else {
            panic!("a theme can only set a named colour such as Color::ACCENT, not {name:?}")
        };
        self.with(|choices| choices.colors.set(name, color))
    }

    /// Sets the [typeface](Self::font_family).
    #[must_use]
    pub fn with_font_family(self, family: FontFamily) -> Self {
        self.with(|choices| choices.metrics.font_family = Some(family))
    }

    /// Sets the [text size](Self::text_size), clamped to the range from 1 to 1024.
    #[must_use]
    pub fn with_text_size(self, size: f64) -> Self {
        self.with(|choices| choices.metrics.text_size = Some(TextStyle::new().size(size).font_size().into()))
    }

    /// Sets the [radius of controls](Self::corner_radius).
    #[must_use]
    pub fn with_corner_radius(self, radius: f64) -> Self {
        self.with(|choices| choices.metrics.corner_radius = Some(clamp(radius)))
    }

    /// Sets the [radius of panels](Self::panel_radius).
    #[must_use]
    pub fn with_panel_radius(self, radius: f64) -> Self {
        self.with(|choices| choices.metrics.panel_radius = Some(clamp(radius)))
    }

    /// Sets the [spacing](Self::spacing).
    #[must_use]
    pub fn with_spacing(self, spacing: f64) -> Self {
        self.with(|choices| choices.metrics.spacing = Some(clamp(spacing)))
    }

    /// Sets the [height of controls](Self::control_height).
    #[must_use]
    pub fn with_control_height(self, height: f64) -> Self {
        self.with(|choices| choices.metrics.control_height = Some(clamp(height)))
    }

    /// Sets whether [motion is reduced](Self::reduces_motion).
    #[must_use]
    pub fn with_reduced_motion(self, reduced: bool) -> Self {
        self.with(|choices| choices.reduces_motion = Some(reduced))
    }

    /// Sets whether [contrast is high](Self::has_high_contrast).
    #[must_use]
    pub fn with_high_contrast(self, is_high: bool) -> Self {
        self.with(|choices| choices.contrast = Some(if is_high { Contrast::High } else { Contrast::Normal }))
    }

    /// Sets the [time for a double click](Self::double_click_time).
    #[must_use]
    pub fn with_double_click_time(self, time: Duration) -> Self {
        self.with(|choices| choices.double_click_time = Some(time))
    }

    /// Sets the [caret's blink time](Self::caret_blink_time). Zero stops the blinking, and any other time is raised to
    /// at least 50 ms.
    #[must_use]
    pub fn with_caret_blink_time(self, time: Duration) -> Self {
        let time = if time.is_zero() { time } else { time.max(MIN_BLINK_TIME) };
        self.with(|choices| choices.caret_blink_time = Some(time))
    }

    /// Resolves `color` under this theme. The result has fixed light and dark values, which no other theme changes.
    pub fn color(&self, color: Color) -> Color {
        let fixed = |appearance| Color::from_argb(self.argb(color, appearance));
        Color::dynamic(fixed(Appearance::Light), fixed(Appearance::Dark))
    }

    /// The font family of text whose style sets none. The default is [`FontFamily::System`].
    pub fn font_family(&self) -> FontFamily {
        self.metrics().font_family.unwrap_or(FontFamily::System)
    }

    /// The size of text whose style sets none. The default is 14.
    pub fn text_size(&self) -> f64 {
        self.font().font_size().into()
    }

    /// A style with this theme's typeface and text size, as a [`LineEditor`](crate::LineEditor) needs.
    pub fn text_style(&self) -> TextStyle {
        TextStyle::new().family(self.font_family()).size(self.text_size()).in_font_set(self.metrics().font_set)
    }

    /// The width and height of an icon beside text. It follows the text size, and is 16 by default.
    pub fn icon_size(&self) -> f64 {
        (self.text_size() * 8.0 / 7.0).round()
    }

    /// The radius of the corners of controls. The default is 6.
    pub fn corner_radius(&self) -> f64 {
        self.metrics().corner_radius.unwrap_or(6.0)
    }

    /// The radius of the corners of dialogs. Menus, popovers and toasts use a radius halfway between this and the
    /// [corner radius](Self::corner_radius). The default is twice the corner radius, up to 24.
    pub fn panel_radius(&self) -> f64 {
        self.metrics().panel_radius.unwrap_or_else(|| (2.0 * self.corner_radius()).min(24.0))
    }

    /// The usual gap between views, from which controls also work out their padding. The default is 8.
    pub fn spacing(&self) -> f64 {
        self.metrics().spacing.unwrap_or(8.0)
    }

    /// The height of a button or a field. Unless it is set, it follows the text size and the spacing, and is 32 by default.
    pub fn control_height(&self) -> f64 {
        self.metrics().control_height.unwrap_or_else(|| (self.text_size() * 10.0 / 7.0 + 1.5 * self.spacing()).round())
    }

    /// Whether changes should happen at once instead of being animated. The default is false.
    pub fn reduces_motion(&self) -> bool {
        self.0.as_ref().is_some_and(|resolved| resolved.choices.reduces_motion == Some(true))
    }

    /// Whether named colours use their high-contrast defaults. Colours that a theme sets stay as they are. The default
    /// is false.
    pub fn has_high_contrast(&self) -> bool {
        self.choices().is_some_and(|choices| choices.contrast == Some(Contrast::High))
    }

    /// The longest time between the presses of a double click. The default is 400 ms.
    pub fn double_click_time(&self) -> Duration {
        self.choices().and_then(|choices| choices.double_click_time).unwrap_or(Duration::from_millis(400))
    }

    /// How long the caret shows, and then hides, or zero if it does not blink. The default is 500 ms.
    pub fn caret_blink_time(&self) -> Duration {
        self.choices().and_then(|choices| choices.caret_blink_time).unwrap_or(Duration::from_millis(500))
    }

    /// This theme, with what it leaves unset taken from `outer`.
    pub(crate) fn over(&self, outer: &Self) -> Self {
        match (&self.0, &outer.0) {
            (None, _) => outer.clone(),
            (_, None) => self.clone(),
            (Some(inner), Some(outer)) => Self::resolve(inner.choices.over(&outer.choices)),
        }
    }

    /// A theme that differs from those with another count of added fonts, so that text is measured again.
    pub(crate) fn in_font_set(self, font_set: u16) -> Self {
        if font_set == 0 { self } else { self.with(|choices| choices.metrics.font_set = font_set) }
    }

    /// Whether views have the same sizes under both themes. If so, measurements that you have cached are still valid.
    pub fn measures_like(&self, other: &Self) -> bool {
        self.metrics() == other.metrics()
    }

    /// The family and the size, as far as they are set.
    pub(crate) fn font(&self) -> &TextStyle {
        self.0.as_ref().map_or(&const { TextStyle::new() }, |resolved| &resolved.font)
    }

    /// As [`Color::to_pixel`], under this theme.
    #[inline]
    pub(crate) fn pixel(&self, color: Color, appearance: Appearance) -> u32 {
        premultiply(self.argb(color, appearance))
    }

    #[inline]
    fn argb(&self, color: Color, appearance: Appearance) -> u32 {
        match &self.0 {
            Some(resolved) => resolved.palette.argb(color, appearance),
            None => color.standard_argb(appearance),
        }
    }

    fn metrics(&self) -> Metrics {
        self.0.as_ref().map(|resolved| resolved.choices.metrics).unwrap_or_default()
    }

    fn choices(&self) -> Option<&Choices> {
        self.0.as_ref().map(|resolved| &resolved.choices)
    }

    fn with(self, change: impl FnOnce(&mut Choices)) -> Self {
        let mut choices = self.choices().cloned().unwrap_or_default();
        change(&mut choices);
        Self::resolve(choices)
    }

    fn resolve(choices: Choices) -> Self {
        let font = choices.metrics.font_family.map_or(TextStyle::new(), |family| TextStyle::new().family(family));
        let font = choices.metrics.text_size.map_or(font, |size| font.size(size)).in_font_set(choices.metrics.font_set);
        let palette = Palette::new(&choices.colors, choices.contrast.unwrap_or(Contrast::Normal));
        Self(Some(Rc::new(Resolved { palette, font, choices })))
    }
}

impl PartialEq for Theme {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr) || self.choices() == other.choices()
    }
}

impl std::fmt::Debug for Theme {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Theme").field(&self.choices()).finish()
    }
}

impl Choices {
    fn over(&self, outer: &Self) -> Self {
        let (own, other) = (self.metrics, outer.metrics);
        let metrics = Metrics {
            font_family: own.font_family.or(other.font_family),
            font_set: own.font_set.max(other.font_set),
            text_size: own.text_size.or(other.text_size),
            corner_radius: own.corner_radius.or(other.corner_radius),
            panel_radius: own.panel_radius.or(other.panel_radius),
            spacing: own.spacing.or(other.spacing),
            control_height: own.control_height.or(other.control_height),
        };
        Self {
            colors: self.colors.over(&outer.colors),
            metrics,
            contrast: self.contrast.or(outer.contrast),
            reduces_motion: self.reduces_motion.or(outer.reduces_motion),
            double_click_time: self.double_click_time.or(outer.double_click_time),
            caret_blink_time: self.caret_blink_time.or(outer.caret_blink_time),
        }
    }
}

fn clamp(length: f64) -> f64 {
    if length > 0.0 { length.min(MAX_METRIC) } else { 0.0 }
}

/// A view's own theme, and what comes of it with those around it.
#[derive(Default)]
pub(crate) struct Theming {
    pub(crate) own: Theme,
    /// The theme to inherit instead of the superview's. A layer inherits from the view that opened it.
    pub(crate) lent: Option<Theme>,
    pub(crate) resolved: Theme,
}
