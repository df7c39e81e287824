//! This package owns `examples/` and `tests/`. Its only code is that of the README and the manual, compiled as tests.

#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/accessibility.md")]
    struct Accessibility;
    #[doc = include_str!("../docs/animated-images.md")]
    struct AnimatedImages;
    #[doc = include_str!("../docs/animation.md")]
    struct Animation;
    #[doc = include_str!("../docs/app-parts.md")]
    struct AppParts;
    #[doc = include_str!("../docs/app-structure.md")]
    struct AppStructure;
    #[doc = include_str!("../docs/clipboard.md")]
    struct Clipboard;
    #[doc = include_str!("../docs/controls.md")]
    struct Controls;
    #[doc = include_str!("../docs/custom-views.md")]
    struct CustomViews;
    #[doc = include_str!("../docs/diagnosing.md")]
    struct Diagnosing;
    #[doc = include_str!("../docs/drag-and-drop.md")]
    struct DragAndDrop;
    #[doc = include_str!("../docs/drawing.md")]
    struct Drawing;
    #[doc = include_str!("../docs/fonts.md")]
    struct Fonts;
    #[doc = include_str!("../docs/futures.md")]
    struct Futures;
    #[doc = include_str!("../docs/gestures.md")]
    struct Gestures;
    #[doc = include_str!("../docs/hosting.md")]
    struct Hosting;
    #[doc = include_str!("../docs/how-do-i.md")]
    struct HowDoI;
    #[doc = include_str!("../docs/image-caches.md")]
    struct ImageCaches;
    #[doc = include_str!("../docs/image-decoders.md")]
    struct ImageDecoders;
    #[doc = include_str!("../docs/image-formats.md")]
    struct ImageFormats;
    #[doc = include_str!("../docs/image-info.md")]
    struct ImageInfo;
    #[doc = include_str!("../docs/image-loader.md")]
    struct ImageLoader;
    #[doc = include_str!("../docs/image-providers.md")]
    struct ImageProviders;
    #[doc = include_str!("../docs/image-urls.md")]
    struct ImageUrls;
    #[doc = include_str!("../docs/images.md")]
    struct Images;
    #[doc = include_str!("../docs/layout.md")]
    struct Layout;
    #[doc = include_str!("../docs/input.md")]
    struct Input;
    #[doc = include_str!("../docs/layers.md")]
    struct Layers;
    #[doc = include_str!("../docs/lists.md")]
    struct Lists;
    #[doc = include_str!("../docs/list-layouts.md")]
    struct ListLayouts;
    #[doc = include_str!("../docs/list-selection.md")]
    struct ListSelection;
    #[doc = include_str!("../docs/menus.md")]
    struct Menus;
    #[doc = include_str!("../docs/outlines.md")]
    struct Outlines;
    #[doc = include_str!("../docs/picture-view.md")]
    struct PictureView;
    #[doc = include_str!("../docs/platforms.md")]
    struct Platforms;
    #[doc = include_str!("../docs/run-loop.md")]
    struct RunLoop;
    #[doc = include_str!("../docs/scrolling.md")]
    struct Scrolling;
    #[doc = include_str!("../docs/tables.md")]
    struct Tables;
    #[doc = include_str!("../docs/testing.md")]
    struct Testing;
    #[doc = include_str!("../docs/text.md")]
    struct Text;
    #[doc = include_str!("../docs/themes.md")]
    struct Themes;
    #[doc = include_str!("../docs/tutorial.md")]
    struct Tutorial;
    #[doc = include_str!("../docs/undo.md")]
    struct Undo;
    #[doc = include_str!("../docs/views.md")]
    struct Views;
    #[doc = include_str!("../docs/windows.md")]
    struct Windows;
}
