//! A small retained-mode desktop toolkit on Apple's run-loop model.
//!
//! ```no_run
//! use rondo_ui::{App, Label, ListView, Size};
//!
//! let app = App::new()?;
//! let list = ListView::new(Label::default);
//! list.set_row_height(32.0);
//! list.set_rows(1_000_000, |label, index| label.set_text(format!("Row {index}")));
//! app.open_window("Rows", Size::new(400.0, 600.0))?.set_content(&list);
//! app.run()?;
//! # Ok::<(), rondo_ui::Error>(())
//! ```
//!
//! Handlers change state, and setters only store it. Just before the loop waits, an observer lays out what is dirty,
//! paints what is damaged and presents it, at most once per refresh. A scroll gesture moves the loop into
//! [`Mode::TRACKING`](rondo_loop::Mode::TRACKING), and decoded images arrive one per turn. Timers, posts and the rest
//! of the loop are in [`rondo_loop`].
//!
//! | For | Start at |
//! |---|---|
//! | Windows | [`App`], [`Window`], [`WindowGeometry`], [`FileDialog`], [`Shortcut`], [`Clipboard`] |
//! | Layout | [`Stack`], [`SplitView`], [`View::place`] |
//! | Text | [`Label`], [`TextView`], [`Text`], [`TextStyle`] |
//! | Controls | [`Button`], [`Checkbox`], [`Slider`], [`ProgressBar`], [`TextField`], [`ToggleButton`], and [`bind()`] for their handlers |
//! | Looks | [`Theme`], [`Color`], [`Icon`] |
//! | Scrolling | [`ScrollView`], [`ListView`], [`GridView`], and [`Scroller`] for a view of your own |
//! | Other lists | [`TableView`], [`OutlineView`], [`CollectionView`] with any [`CollectionLayout`] |
//! | Gestures | [`View::on_tap`], [`View::on_pan`], [`View::on_pinch`], [`GestureRecognizer`] |
//! | Drag and drop | [`View::on_drag`], [`View::on_drop`], [`CollectionView::on_reorder`] |
//! | Pictures | [`ImageView`], [`ImageSource`], [`ImageLoader`] |
//! | Choices | [`Switch`], [`RadioGroup`], [`SegmentedControl`], [`DropDown`] |
//! | Menus | [`Command`], [`Menu`], [`MenuBar`] |
//! | Dialogs and other layers | [`Alert`], [`Dialog`], [`Popover`], [`Toast`], [`Layer`] |
//! | Input | [`View::on_event`], [`View::on_focus_change`], [`GestureRecognizer`], [`Interaction`] |
//! | Animation | [`Animator`], [`Transform`], [`Tween`], [`DisplayLink`] |
//! | Views of your own | [`Behavior`], [`Canvas`], [`Event`], [`TextLayout`], [`TextFlow`], [`TextInteraction`] |
//! | Tests | [`testing::Harness`] |
//!
//! Every ready-made view dereferences to [`View`], and so has its methods too. Getters are nouns, `set_*` changes a
//! view and never calls its handlers, and `on_*` sets a handler in place of the last. Lengths are logical pixels.

mod accessibility;
mod app;
mod binding;
mod callback;
mod color;
mod cursor;
mod error;
mod event;
mod geometry;
mod gestures;
mod icon;
mod image_loaders;
mod input;
mod layers;
mod mask;
mod paint;
mod path;
mod pixels;
mod platform;
mod schedule;
mod scroll_physics;
mod shortcut;
pub mod testing;
mod text;
mod theme;
mod transform;
mod tree;
mod view_handle;
mod views;
mod window;

pub use accessibility::{AccessibilityAction, Description, Politeness};
pub use accesskit;
pub use app::App;
pub use binding::{BindMethod, BindTarget, WeakHandle, bind};
pub use color::{Appearance, Color};
pub use cursor::Cursor;
pub use error::Error;
pub use event::{
    ContextMenuEvent, EditAction, Event, ImeEvent, Key, KeyEvent, MagnifyEvent, Modifiers, PointerButton, PointerEvent,
    PointerId, PointerKind, Response, ScrollDelta, ScrollEvent, ScrollPhase,
};
pub use geometry::{Axis, Insets, MAX_LENGTH, MAX_WINDOW_LENGTH, PixelSize, Point, Rect, Size};
pub use gestures::{Gesture, GestureKind, GestureRecognizer, GestureState, TrackingHold};
pub use icon::Icon;
pub use input::{FocusScope, LayerPolicy};
pub use layers::{Anchor, AnchorAlignment, Edge, Layer, LayerStyle};
pub use paint::{Brush, Canvas, Gradient, LineCap, Stroke};
pub use path::{FillRule, Path, SvgPathError, SvgPathErrorKind};
pub use platform::{Clipboard, FileDialogError, FilePurpose, FileRequest, OpenUrlError, Screen, WindowGeometry};
pub use raw_window_handle;
pub use rondo_images;
pub use rondo_images::{AnimationPolicy, ImageAnimation, ImageFrames, Plays};
pub use rondo_images::{
    Bitmap, BytesProvider, ContentMode, DiskCache, DiskCacheStatistics, FileProvider, HeaderError, ImageData,
    ImageDelivery, ImageError, ImageErrorKind, ImageKey, ImageLoader, ImagePace, ImagePriority, ImageProgress,
    ImageProvider, ImageRequest, ImageSource, ImageStatistics, ImageTask, InstallPolicy, MAX_DECODE_BYTES,
    MAX_IMAGE_PIXELS,
};
pub use rondo_images::{DateTaken, ImageFormat, ImageInfo, InfoTask};
pub use rondo_images::{
    DecodedImage, Decoding, ImageDecoder, ImageHeader, ImageInput, register_decoder, supported_formats,
};
#[cfg(feature = "http")]
pub use rondo_images::{DownloadLimits, DownloadRetries, UrlProvider};
pub use rondo_images::{ImagePart, PixelRect};
pub use rondo_loop;
pub use scroll_physics::{ScrollExtent, ScrollPhysics, VelocityTracker};
pub use shortcut::Shortcut;
pub use text::{
    Affinity, Granularity, TextChange, TextCharacter, TextEditor, TextFlow, TextLine, TextLink, TextPosition,
    Truncation,
};
pub use text::{
    FamilyKey, FontError, FontFamily, InlineImage, LineEditor, Motion, Text, TextAlignment, TextLayout, TextStyle,
};
pub use theme::{DesktopSettings, Theme};
pub use transform::Transform;
pub use tree::{
    Animator, Behavior, Completion, DisplayLink, Easing, EventPhase, FocusPolicy, HierarchyError, Interaction,
    MAX_DEPTH, Refill, Spring, Tween, View, Visibility, WeakView,
};
pub use views::{
    Alert, Align, Animation, Arrangement, Button, ButtonStyle, CellState, Checkbox, Choice, CollectionView, Command,
    ControlLook, DropDown, EdgeScroll, FieldAction, GridView, IconView, ImageState, ImageView, Justify, Label,
    LineDecorations, ListView, MAX_ROWS, Menu, MenuBar, OpenMenu, Popover, PressState, PressTracker, ProgressBar,
    RadioGroup, RowAlignment, RowError, ScrollAxes, ScrollView, Scrollable, Scroller, Segment, SegmentedControl,
    Selection, SelectionMode, Separator, SizeLimits, Sizing, Slider, Stack, SubmitKey, Switch, TextAccess,
    TextDelegate, TextField, TextInteraction, TextView, Toast, ToggleButton,
};
pub use views::{
    Batching, CollectionLayout, Direction, FramePlacement, GridLayout, JustifiedLayout, ListLayout, Neighbor,
    Placement, RowBatch, UniformPlacement,
};
pub use views::{
    Children, MAX_NODES, NodeDrop, OutlineError, OutlineRow, OutlineView, SplitError, SplitPositions, SplitView,
};
pub use views::{Column, ColumnError, ColumnState, GridLines, SavedColumn, Sort, SortDirection, TableRow, TableView};
pub use views::{
    Drag, DragDelegate, DragOperation, DragOutcome, DragRenewal, DropDelegate, DropInfo, DropMark, DropProposal,
    DropTarget, Reorder, RowDrop,
};
pub use views::{PictureView, PictureZoom, ScrollDelegate};
pub use window::{Answer, CloseResponse, Dialog, DialogHandle, FileDialog, Unanswered, UrlOpening, Window};
