//! Choosing the layout and the sections, and asking where rows are.

use std::ops::Range;
use std::rc::Rc;

use super::any_collection_view::AnyCollectionView;
use crate::geometry::{Axis, Point, Rect, clamp_length};
use crate::tree::View;
use crate::views::collection::cells::Cells;
use crate::views::collection::geometry::Geometry;
use crate::views::collection::layouts::{CollectionLayout, Direction};
use crate::views::collection::rows::{RowError, Selection, check};

/// Layout and sections.
impl AnyCollectionView {
    /// Changes the layout that places the rows. The rows keep their cells, sections and selection, and the first row in
    /// the viewport stays there.
    pub fn set_layout(&self, layout: impl CollectionLayout) {
        self.replace_layout(layout);
        // A row that starts above the viewport may now end above it too.
        if self.state.anchor.get().is_some_and(|anchor| anchor.top < self.state.physics().position()) {
            self.state.show_anchor_first();
        }
    }

    pub(super) fn replace_layout(&self, layout: impl CollectionLayout) {
        let mut geometry = Geometry::new(Rc::new(layout));
        geometry.take_over_from(&self.state.geometry());
        self.change(|state| state.geometry.replace(Rc::new(geometry)));
    }

    /// Returns the axis along which the rows follow each other.
    pub fn axis(&self) -> Axis {
        self.state.flow()
    }

    /// Sets the axis along which the rows follow each other and the view scrolls. The default is vertical.
    ///
    /// This works with any layout. In a horizontal view, the height that you give a row or a header is its width, and
    /// "top" means the left edge.
    pub fn set_axis(&self, axis: Axis) {
        if axis == self.axis() {
            return;
        }
        self.change(|state| {
            let [along, across] = [state.flow(), state.across()].map(|axis| state.scroller.physics(axis));
            state.flow.set(axis);
            state.scroller.update_physics(axis, |physics| *physics = along);
            state.scroller.update_physics(state.across(), |physics| *physics = across);
            state.scroller.add_bar(axis);
            state.show_anchor_first();
            state.change_geometry(Geometry::forget);
        });
    }

    /// Tells the view that the layout would now give `rows` other sizes, for example because a photo's shape has become
    /// known. Unlike [`reload_rows`](Self::reload_rows), this does not fill their cells again.
    ///
    /// # Errors
    /// If any of the rows does not exist.
    pub fn invalidate_row_sizes(&self, rows: Range<usize>) -> Result<(), RowError> {
        check(&rows, self.row_count())?;
        self.change(|state| state.change_geometry(|geometry| geometry.invalidate(rows)));
        Ok(())
    }

    /// Rounds the corners of each row, including the highlight of a selected or hovered row, as in a sidebar.
    ///
    /// By default rows are square, unless the layout puts [spacing](CollectionLayout::spacing) between them. Those
    /// rows get a radius from the theme.
    pub fn set_row_corner_radius(&self, radius: f64) {
        self.state.corner_radius.set(Some(clamp_length(radius)));
        self.set_needs_layout();
    }

    /// Leaves `margin` free to the left and the right of the rows, or above and below them in a horizontal view.
    ///
    /// The scrollbar stays at the view's edge. Section headers and a pinned header still span the whole width, so this
    /// does not suit a table.
    pub fn set_side_margins(&self, margin: f64) {
        self.change(|state| state.change_geometry(|geometry| geometry.side_margin = clamp_length(margin)));
    }

    /// Divides the rows into sections with these numbers of rows, and fills the section headers again.
    ///
    /// Rows keep one running index across all sections. The last section takes any rows that are left over, and
    /// sections past the last row are empty. With an empty slice there are no sections, and so no headers.
    pub fn set_section_sizes(&self, sizes: &[usize]) {
        self.change(|state| state.change_sections(|sections| sections.set_sizes(sizes)));
    }

    /// Puts a header of `height` above each section. A header stays at the top of the viewport while its rows scroll
    /// by.
    ///
    /// Headers are reused as cells are: during layout, `make` creates one and `fill` sets one up for a section's index.
    /// Until you call [`set_section_sizes`](Self::set_section_sizes), all rows are in one section.
    pub fn set_section_headers<H: AsRef<View> + 'static>(
        &self,
        height: f64,
        make: impl Fn() -> H + 'static,
        fill: impl Fn(&H, usize) + 'static,
    ) {
        let headers = Rc::new(Cells::new(|_| (), move |()| make()));
        headers.set_fill(fill);
        let old = self.state.headers.get();
        self.state.headers.set(headers);
        self.change(|state| state.change_sections(|sections| sections.set_header_height(height)));
        old.inspect(|old| old.remove_all());
    }
}

/// Finding rows. Points and rectangles are in this view's coordinates. These methods may call the layout and the
/// [key function](Self::set_row_keys), so hold no mutable borrow of your data across them.
impl AnyCollectionView {
    /// Returns the rows that were at least partly visible at the last layout. In a layout with staggered frames, the
    /// range can include rows that were not. Rows that are covered by a section header count as visible.
    pub fn visible_rows(&self) -> Range<usize> {
        self.state.visible.borrow().clone()
    }

    /// Returns the first row that can be seen below any headers. Pass it to [`scroll_to_row`](Self::scroll_to_row) with
    /// [`RowAlignment::Top`](crate::RowAlignment::Top) to come back to this place, or to go there in another view.
    pub fn top_row(&self) -> Option<usize> {
        self.rows_in_rect(self.state.uncovered_area(self.bounds())).first()
    }

    /// Returns the row that is shown at `point`.
    pub fn row_at(&self, point: Point) -> Option<usize> {
        self.state.cell_under(point).map(|(row, _)| row).filter(|_| self.bounds().contains(point))
    }

    /// Returns the frame of `row`, even if it has no cell now, or `None` if there is no such row.
    ///
    /// The frame is an estimate before the first layout, and if rows between it and the viewport have not been
    /// measured.
    pub fn rect_for_row(&self, row: usize) -> Option<Rect> {
        self.state.prepare_query(row).ok()?;
        self.state.rect_for_row(row)
    }

    /// Returns the rows whose [frames](Self::rect_for_row) overlap `rect`, which may lie far outside the viewport.
    pub fn rows_in_rect(&self, rect: Rect) -> Selection {
        self.state.follow_keys().and_then(|()| self.state.place_after_change()).ok();
        self.state.rows_in_rect(rect)
    }

    /// Returns the row that an arrow key would move to from `row`, if there is one.
    pub fn neighbor_of_row(&self, row: usize, direction: Direction) -> Option<usize> {
        self.state.row_toward(row, direction).filter(|&neighbor| neighbor != row)
    }
}
