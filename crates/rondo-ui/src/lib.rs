//! Rondo is a toolkit for desktop apps whose timers, animations and image loads keep going while the user scrolls.
//!
//! You build a window once, as a tree of *views*: labels, buttons, lists and so on. Your handlers then change those
//! views through their setters, and Rondo redraws whatever changed.
//!
//! ```no_run
//! use rondo_ui::{App, Button, Label, Size, Stack, bind};
//!
//! let app = App::new()?;
//!
//! let greeting = Label::new("Nobody has clicked yet.");
//! let button = Button::new("Say hello");
//! button.on_click(bind!(&greeting, |greeting| greeting.set_text("Hello!")));
//!
//! let column = Stack::column().padding(16.0).gap(8.0).with(&greeting).with(&button);
//! app.open_window("Hello", Size::new(320.0, 120.0))?.set_content(&column);
//! app.run()?; // Returns when the last window has closed.
//! # Ok::<(), rondo_ui::Error>(())
//! ```
//!
//! The manual is in the repository's `docs` folder. Start with `tutorial.md`.
//!
//! # What all views have in common
//!
//! - A view is a cheap handle, like an `Rc`. A clone refers to the same view, and every method takes `&self`.
//! - Every ready-made view dereferences to [`View`], so it has the methods of [`View`] too.
//! - A getter is a noun, such as `text()`. A `set_*` method changes the view, and never calls the view's handlers.
//! - An `on_*` method sets a handler, replacing the previous one. Use [`bind()`] or [`bind!`] to give a handler access
//!   to a view or to your own state without making a reference cycle.
//! - Views stay on the thread that runs the [`App`], and all their handlers run there.
//! - Lengths are logical pixels. On a screen with a scale factor of 2, one logical pixel is two physical pixels wide.
//!
//! # Where to look
//!
//! | To do this | Start at |
//! |---|---|
//! | Open windows | [`App`], [`Window`], [`WindowGeometry`] |
//! | Arrange views | [`Stack`], [`SplitView`], [`View::place`] |
//! | Show and edit text | [`Label`], [`TextField`], [`TextView`], [`Text`], [`TextStyle`] |
//! | Add controls | [`Button`], [`ToggleButton`], [`Checkbox`], [`Switch`], [`Slider`], [`ProgressBar`] |
//! | Offer a choice | [`RadioGroup`], [`SegmentedControl`], [`DropDown`] |
//! | Scroll | [`ScrollView`], or [`Scroller`] inside a view of your own |
//! | Show many items | [`ListView`], [`GridView`], [`TableView`], [`OutlineView`], [`CollectionView`] |
//! | Show pictures | [`ImageView`], [`PictureView`], [`ImageSource`], [`ImageLoader`] |
//! | Add menus and shortcuts | [`Command`], [`Menu`], [`MenuBar`], [`Shortcut`] |
//! | Show something above the content | [`Alert`], [`Dialog`], [`Popover`], [`Toast`], [`Layer`] |
//! | Use the desktop's services | [`FileDialog`], [`Clipboard`], [`App::open_url`] |
//! | Change the look | [`Theme`], [`Color`], [`Icon`] |
//! | Handle input | [`View::on_tap`], [`View::on_pan`], [`View::on_pinch`], [`View::on_event`] |
//! | Drag and drop | [`View::on_drag`], [`View::on_drop`], [`AnyCollectionView::on_reorder`] |
//! | Animate | [`Animator`], [`Transform`], [`Tween`], [`DisplayLink`] |
//! | Write a view of your own | [`Behavior`], [`Canvas`], [`Event`], [`TextLayout`] |
//! | Use timers, futures and threads | [`rondo_loop`] |
//! | Test without a screen | [`testing::Harness`] |
//!
//! # How a change reaches the screen
//!
//! An app runs on a *run loop*, which waits for input, timers and messages from other threads, and calls your handlers.
//! A setter only stores its value. When the loop has run out of work, Rondo lays out and paints everything that changed,
//! at most once for each refresh of the screen. This step is called the *commit*. An idle app does no work at all.
//!
//! While the user scrolls or drags, the loop runs in [`Mode::TRACKING`](rondo_loop::Mode::TRACKING). Your timers and
//! tasks keep running in that mode unless you ask for them to wait.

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
pub use rondo_images::{
    AnimationPolicy, Bitmap, BytesProvider, ContentMode, DateTaken, DecodedImage, Decoding, DiskCache,
    DiskCacheStatistics, FileProvider, HeaderError, ImageAnimation, ImageData, ImageDecoder, ImageDelivery, ImageError,
    ImageErrorKind, ImageFormat, ImageFrames, ImageHeader, ImageInfo, ImageInput, ImageKey, ImageLoader, ImagePace,
    ImagePart, ImagePriority, ImageProgress, ImageProvider, ImageRequest, ImageSource, ImageStatistics, ImageTask,
    InfoTask, InstallPolicy, MAX_DECODE_BYTES, MAX_IMAGE_PIXELS, PixelRect, Plays, register_decoder, supported_formats,
};
#[cfg(feature = "http")]
pub use rondo_images::{DownloadLimits, DownloadRetries, UrlProvider};
pub use rondo_loop;
pub use scroll_physics::{ScrollExtent, ScrollPhysics, VelocityTracker};
pub use shortcut::Shortcut;
pub use text::{
    Affinity, FamilyKey, FontError, FontFamily, Granularity, InlineImage, LineEditor, Motion, Text, TextAlignment,
    TextChange, TextCharacter, TextEditor, TextFlow, TextLayout, TextLine, TextLink, TextPosition, TextStyle,
    Truncation,
};
pub use theme::{DesktopSettings, Theme};
pub use transform::Transform;
pub use tree::{
    Animator, Behavior, Completion, DisplayLink, Easing, EventPhase, FocusPolicy, HierarchyError, Interaction,
    MAX_DEPTH, Refill, Spring, Tween, View, Visibility, WeakView,
};
pub use views::{
    Alert, Align, Animation, AnyCollectionView, Arrangement, Avatar, Badge, Batching, Button, ButtonStyle, CellState,
    Checkbox, Children, Choice, CollectionLayout, CollectionView, Column, ColumnError, ColumnState, Command,
    Completions, ControlLook, Direction, Drag, DragDelegate, DragOperation, DragOutcome, DragRenewal, DropDelegate,
    DropDown, DropInfo, DropMark, DropProposal, DropTarget, EdgeScroll, EmptyState, FieldAction, FramePlacement,
    GridLayout, GridLines, GridView, IconView, ImageState, ImageView, JustifiedLayout, Justify, Label, LineDecorations,
    ListLayout, ListView, MAX_NODES, MAX_ROWS, Menu, MenuBar, Neighbor, NodeDrop, OpenMenu, OutlineError, OutlineRow,
    OutlineView, PictureView, PictureZoom, Placement, Popover, PressState, PressTracker, ProgressBar, RadioGroup,
    Reorder, RowAlignment, RowBatch, RowDrop, RowError, SavedColumn, ScrollAxes, ScrollDelegate, ScrollView,
    Scrollable, Scroller, Segment, SegmentedControl, Selection, SelectionMode, Separator, SizeLimits, Sizing, Slider,
    Sort, SortDirection, SplitError, SplitPositions, SplitView, Stack, SubmitKey, Suggestion, Switch, TableRow,
    TableView, TextAccess, TextDelegate, TextField, TextInteraction, TextView, Toast, ToggleButton, UndoManager,
    UniformPlacement,
};
pub use window::{Answer, CloseResponse, Dialog, DialogHandle, FileDialog, Unanswered, UrlOpening, Window};
