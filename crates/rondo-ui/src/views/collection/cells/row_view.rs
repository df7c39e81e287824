//! The view around each cell, which shows that its row is selected or under the pointer.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use crate::color::Color;
use crate::event::{Event, Response};
use crate::geometry::{Rect, Size};
use crate::paint::Canvas;
use crate::tree::{Behavior, View};

const RING_WIDTH: f64 = 3.0;
/// In percent: a row or a tile that hides so much of the selection's colour gets a ring in front. A tile's picture may
/// have any shape, and all must look alike.
const ROW_COVER: u8 = 75;
const TILE_COVER: u8 = 15;

/// Whether the row of a cell is selected or hovered. See [`on_cell_state`](crate::CollectionView::on_cell_state).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CellState {
    /// Whether the row is selected.
    pub is_selected: bool,
    /// Whether the row is selected and drawn in the accent colour. That is so while its list [gets the
    /// keys](View::gets_keys), and always in a list with no selection mode.
    pub is_emphasized: bool,
    /// Whether the pointer is over the row. No row is hovered during a gesture in its list, such as a scroll.
    pub is_hovered: bool,
}

impl View {
    /// Returns the state of the list cell that contains this view, as of the last layout. Outside a cell, every field
    /// is `false`.
    ///
    /// The views in a cell are drawn again when its state changes, so you can call this from [`draw`](Behavior::draw).
    pub fn cell_state(&self) -> CellState {
        self.ancestry().find_map(|view| Some(view.behavior::<RowView>()?.look.get().state)).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct RowLook {
    pub(crate) state: CellState,
    pub(crate) is_tinted: bool,
    /// Whether it is selected, and shares its line with others.
    pub(crate) is_selected_tile: bool,
    pub(crate) corner_radius: f64,
    /// Whether its rounded highlight runs on into that of the row above, and of the row below.
    pub(crate) joins: [bool; 2],
}

impl RowLook {
    fn color(self) -> Color {
        match self.state {
            CellState { is_emphasized: true, .. } => Color::SELECTION,
            CellState { is_selected: true, .. } => Color::INACTIVE_SELECTION,
            _ => Color::CLEAR,
        }
    }
}

#[derive(Default)]
pub(crate) struct RowView {
    look: Cell<RowLook>,
    /// The state that the program has heard of since the cell was last filled.
    pub(crate) reported: Cell<Option<CellState>>,
    /// Most rows never need one.
    overlay: OnceCell<View>,
}

impl RowView {
    pub(crate) fn show(&self, view: &View, look: RowLook) {
        let old = self.look.replace(look);
        if old == look {
            return;
        }
        // A background is rounded at all four corners, so `draw` paints a highlight that joins another.
        let is_joined = look.joins.contains(&true);
        view.set_background(if is_joined { Color::CLEAR } else { look.color() });
        view.set_corner_radius(if is_joined { 0.0 } else { look.corner_radius });
        if is_joined || old.joins != look.joins {
            view.set_needs_display();
        }
        let is_marked = look.state.is_selected || look.is_tinted;
        if is_marked || self.overlay.get().is_some() {
            let overlay = self.overlay.get_or_init(|| add_overlay(view));
            overlay.set_hidden_in_place(!is_marked);
            overlay.set_needs_display();
        }
        if old.state != look.state {
            view.set_needs_display_throughout();
        }
    }
}

impl Behavior for RowView {
    fn height_that_fits(&self, view: &View, width: f64) -> f64 {
        view.shared_subviews().first().map_or(0.0, |cell| cell.height_that_fits(width))
    }

    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        view.shared_subviews().first().map(|cell| cell.size_that_fits(max_width)).unwrap_or_default()
    }

    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        let (look, bounds) = (self.look.get(), canvas.bounds());
        if look.joins.contains(&true) {
            let radius = look.corner_radius.min(bounds.height / 2.0);
            let [above, below] = look.joins.map(|joins| if joins { radius.ceil() } else { 0.0 });
            let shape = Rect { y: -above, height: above + bounds.height + below, ..bounds };
            canvas.fill_rounded_rect(shape, radius, look.color());
        }
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        // A gesture ends with a layout of its own.
        if let Event::PointerEntered | Event::PointerExited = event
            && let Some(list) = view.superview().filter(|list| !list.is_tracking())
        {
            list.set_needs_layout();
        }
        Response::Ignored
    }

    fn prepare_for_reuse(&self, view: &View) {
        self.show(view, RowLook::default());
    }
}

fn add_overlay(row: &View) -> View {
    let overlay = View::with_behavior(Rc::new(Overlay));
    overlay.mark_as_overlay();
    row.place(&overlay, |bounds| bounds);
    overlay
}

/// What must show in front of the cell.
struct Overlay;

impl Behavior for Overlay {
    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let Some(row) = view.superview() else { return };
        let look = row.behavior::<RowView>().map(|row| row.look.get()).unwrap_or_default();
        let (bounds, cover) = (canvas.bounds(), view.cover());
        let is_covered = cover.percent >= if look.is_selected_tile { TILE_COVER } else { ROW_COVER };
        let radius = cover.corner_radius.filter(|_| is_covered).map_or(look.corner_radius, f64::from);
        if look.is_tinted {
            canvas.fill_rounded_rect(bounds, radius, Color::HOVER_TINT);
        } else if is_covered {
            let color = if look.state.is_emphasized { Color::ACCENT } else { Color::SECONDARY_LABEL };
            canvas.fill_rounded_rect(bounds, radius, color.with_alpha(0.12));
            // The wider line sets the ring off from a picture of the same colour.
            canvas.stroke_rounded_rect(bounds.inset(1.0, 1.0), (radius - 1.0).max(0.0), RING_WIDTH, Color::BACKGROUND);
            canvas.stroke_rounded_rect(bounds, radius, RING_WIDTH, color);
        }
    }

    fn type_name(&self) -> &'static str {
        "RowOverlay"
    }
}
