//! The ready-made views.

mod alert;
mod collection;
mod controls;
mod drag;
mod editing;
mod floating;
mod image;
mod label;
mod menu;
mod outline;
mod picture;
mod scroll;
mod split;
mod stack;
mod table;
mod text_view;
mod undo;

pub use alert::{Alert, Choice};
pub use collection::{
    AnyCollectionView, Batching, CellState, CollectionLayout, CollectionView, Direction, FramePlacement, GridLayout,
    GridView, JustifiedLayout, ListLayout, ListView, MAX_ROWS, Neighbor, Placement, Reorder, RowAlignment, RowBatch,
    RowDrop, RowError, Selection, SelectionMode, UniformPlacement,
};
pub use controls::{
    Avatar, Badge, Button, ButtonStyle, Checkbox, Completions, ControlLook, DropDown, EmptyState, IconView, PressState,
    PressTracker, ProgressBar, RadioGroup, Segment, SegmentedControl, Separator, Slider, Suggestion, Switch, TextField,
    ToggleButton,
};
pub use drag::{
    Drag, DragDelegate, DragOperation, DragOutcome, DragRenewal, DropDelegate, DropInfo, DropMark, DropProposal,
    DropTarget,
};
pub use editing::{FieldAction, LineDecorations, TextAccess, TextDelegate, TextInteraction};
pub use floating::{Popover, Toast};
pub use image::{ImageState, ImageView};
pub use label::Label;
pub use menu::{Command, Menu, MenuBar, OpenMenu};
pub use outline::{Children, MAX_NODES, NodeDrop, OutlineError, OutlineRow, OutlineView};
pub use picture::{PictureView, PictureZoom};
pub use scroll::{Animation, EdgeScroll, ScrollAxes, ScrollDelegate, ScrollView, Scrollable, Scroller};
pub use split::{SplitError, SplitPositions, SplitView};
pub use stack::{Align, Arrangement, Justify, SizeLimits, Sizing, Stack};
pub use table::{Column, ColumnError, ColumnState, GridLines, SavedColumn, Sort, SortDirection, TableRow, TableView};
pub use text_view::{SubmitKey, TextView};
pub use undo::UndoManager;
