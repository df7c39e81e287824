//! The cells that stand for rows or headers now, and the spare ones.
//!
//! A cell belongs to one item for as long as it shows it, and follows it from index to index.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::ops::Range;
use std::rc::Rc;

use super::row_view::{CellState, RowView};
use crate::callback::Slot;
use crate::geometry::Point;
use crate::tree::{Refill, View};
use crate::views::collection::rows::{KeyHash, RowMap, RowsChanged};

/// There are at most so many spare cells, plus two for each one in use: a jump frees several viewports at once.
const FEW_SPARES: usize = 8;

trait AnyCell: Any + AsRef<View> {}

impl<C: Any + AsRef<View>> AnyCell for C {}

type Fill = dyn Fn(&dyn Any, usize);
type StateHandler = dyn Fn(&dyn Any, CellState);

/// How out of date a cell is, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CellStatus {
    Current,
    Moved,
    Reloaded,
    /// The item has gone, and `prepare_for_reuse` has not been called yet.
    ItemGone,
    /// The cell shows no item.
    Vacant,
}

/// A user's cell, inside a view of ours that draws the selection.
pub(crate) struct CellHolder {
    pub(crate) view: View,
    cell: Box<dyn AnyCell>,
    kind: KeyHash,
    index: Cell<usize>,
    status: Cell<CellStatus>,
    pub(crate) key: Cell<Option<KeyHash>>,
}

impl CellHolder {
    pub(crate) fn cell<C: 'static>(&self) -> Option<&C> {
        self.any_cell().downcast_ref()
    }

    pub(crate) fn any_cell(&self) -> &dyn Any {
        &*self.cell
    }

    /// The index of the item that it shows, unless that has gone.
    pub(crate) fn item(&self) -> Option<usize> {
        (self.status.get() < CellStatus::ItemGone).then_some(self.index.get())
    }

    fn forget_reported_state(&self) {
        self.view.behavior::<RowView>().inspect(|row| row.reported.set(None));
    }

    fn outdate(&self, status: CellStatus) {
        self.status.update(|old| old.max(status));
        self.view.set_outdated(true);
    }

    /// Ends all that belongs to its item. The keyboard stays with the list.
    fn vacate(&self) {
        if self.status.replace(CellStatus::Vacant) == CellStatus::Vacant {
            return;
        }
        self.view.set_outdated(true);
        let had_focus = self.view.contains_focus();
        self.view.prepare_for_reuse();
        if let Some(list) = self.view.superview().filter(|_| had_focus) {
            list.take_free_focus();
        }
    }
}

/// What filling a cell needs from its list.
pub(crate) trait CellOwner {
    fn key_at(&self, index: usize) -> Option<KeyHash>;
    /// Puts a new cell's view into the list.
    fn adopt(&self, cell: &View);
    fn check(&self) -> Result<(), RowsChanged>;
}

/// No borrow here outlasts a call, because making and filling cells runs user code, which may edit the list.
pub(crate) struct Cells {
    kind_of: Box<dyn Fn(usize) -> KeyHash>,
    make: Box<dyn Fn(usize) -> Box<dyn AnyCell>>,
    fill: Slot<Fill>,
    /// Comes before `fill`, and outlasts it.
    pub(crate) on_fill: Slot<Fill>,
    pub(crate) on_state: Slot<StateHandler>,
    /// In the order of their indices.
    loaded: RefCell<Vec<Rc<CellHolder>>>,
    /// Oldest first.
    spare: RefCell<Vec<Rc<CellHolder>>>,
    /// Cells whose rows were edited away. They are put away at layout, since that runs user code.
    leaving: RefCell<Vec<Rc<CellHolder>>>,
}

impl Cells {
    pub(crate) fn new<K: Hash, C: AsRef<View> + 'static>(
        kind_of: impl Fn(usize) -> K + 'static,
        make: impl Fn(K) -> C + 'static,
    ) -> Self {
        let kind_of = Rc::new(kind_of);
        let kind_to_make = kind_of.clone();
        let (fill, loaded, spare, leaving) = Default::default();
        Self {
            kind_of: Box::new(move |index| KeyHash::of(kind_of(index))),
            make: Box::new(move |index| Box::new(make(kind_to_make(index)))),
            fill,
            on_fill: Slot::default(),
            on_state: Slot::default(),
            loaded,
            spare,
            leaving,
        }
    }

    pub(crate) fn set_fill<C: 'static>(&self, fill: impl Fn(&C, usize) + 'static) {
        self.fill.set(Rc::new(move |cell, index| _ = cell.downcast_ref().map(|cell| fill(cell, index))));
    }

    pub(crate) fn set_state_handler<C: 'static>(&self, handler: impl Fn(&C, CellState) + 'static) {
        self.on_state.set(Rc::new(move |cell, state| _ = cell.downcast_ref().map(|cell| handler(cell, state))));
        self.all().iter().for_each(|holder| holder.forget_reported_state());
    }

    /// The cell that shows the item at `index`.
    pub(crate) fn get(&self, index: usize) -> Option<Rc<CellHolder>> {
        self.at(index).filter(|holder| holder.item().is_some())
    }

    pub(crate) fn status(&self, index: usize) -> CellStatus {
        self.at(index).map_or(CellStatus::Vacant, |holder| holder.status.get())
    }

    /// The cells that have a place, also those that wait there for a new item.
    pub(crate) fn placed(&self) -> Vec<(usize, Rc<CellHolder>)> {
        self.loaded.borrow().iter().map(|holder| (holder.index.get(), holder.clone())).collect()
    }

    /// Those of them that are due for a fill, which in most frames is none.
    pub(crate) fn outdated(&self) -> Vec<(usize, Rc<CellHolder>)> {
        let loaded = self.loaded.borrow();
        let outdated = loaded.iter().filter(|holder| holder.status.get() != CellStatus::Current);
        outdated.map(|holder| (holder.index.get(), holder.clone())).collect()
    }

    /// The first cell that shows an item and whose view `is_it`, with its index.
    pub(crate) fn find(&self, is_it: impl Fn(&View) -> bool) -> Option<(usize, Rc<CellHolder>)> {
        self.loaded.borrow().iter().filter(|holder| is_it(&holder.view)).find_map(|it| Some((it.item()?, it.clone())))
    }

    /// The cells that the last frame could show, also those whose items have gone since.
    pub(crate) fn seen(&self) -> Vec<Rc<CellHolder>> {
        self.loaded.borrow().iter().chain(self.leaving.borrow().iter()).cloned().collect()
    }

    /// The cell that is seen at `point` and its index, unless its item has gone. Cells overlap while they glide.
    pub(crate) fn under(&self, point: Point) -> Option<(usize, Rc<CellHolder>)> {
        let (loaded, leaving) = (self.loaded.borrow(), self.leaving.borrow());
        let depth = |view: &View| view.superview()?.shared_subviews().iter().position(|other| other == view);
        let hit =
            loaded.iter().chain(&*leaving).filter(|it| it.view.frame().contains(point) && it.view.is_interactive());
        let front = hit.max_by(|a, b| depth(&a.view).cmp(&depth(&b.view)))?;
        Some((front.item()?, front.clone()))
    }

    /// Has the cells at `indices` updated before their next event, and filled at the next layout.
    pub(crate) fn outdate(&self, indices: Range<usize>, status: CellStatus) {
        let loaded = self.loaded.borrow();
        loaded.iter().filter(|holder| indices.contains(&holder.index.get())).for_each(|holder| holder.outdate(status));
    }

    /// Has each cell follow its item. It runs no user code.
    pub(crate) fn follow(&self, map: &RowMap) {
        let (mut loaded, mut leaving) = (self.loaded.borrow_mut(), self.leaving.borrow_mut());
        leaving.extend(loaded.extract_if(.., |holder| {
            let index = map.get(holder.index.get());
            match index {
                Some(index) if holder.index.replace(index) == index => {}
                Some(_) => holder.outdate(CellStatus::Moved),
                None => holder.outdate(CellStatus::ItemGone),
            }
            index.is_none()
        }));
        loaded.sort_by_key(|holder| holder.index.get());
    }

    /// Makes sure that `index` has a cell that is filled for it.
    pub(crate) fn load(&self, index: usize, owner: &impl CellOwner) -> Result<Rc<CellHolder>, RowsChanged> {
        if let Some(holder) = self.at(index).filter(|holder| holder.status.get() == CellStatus::Current) {
            return Ok(holder);
        }
        let kind = (self.kind_of)(index);
        owner.check()?;
        let holder = match self.get(index).filter(|holder| holder.kind == kind) {
            Some(holder) => holder,
            None => self.assign(index, kind, owner)?,
        };
        self.fill(&holder);
        owner.check().map(|()| holder)
    }

    /// Readies the cell whose view is `view` for an event, if it is one of these. No cell gets another item or place,
    /// since the event is meant for what the last frame showed.
    pub(crate) fn update(&self, view: &View, check: impl Fn() -> Result<(), RowsChanged>) {
        let Some(holder) = self.all().into_iter().find(|holder| holder.view == *view) else { return };
        let kind = holder.item().map(&*self.kind_of);
        match check() {
            Ok(()) if kind == Some(holder.kind) => self.fill(&holder),
            Ok(()) => holder.vacate(),
            Err(RowsChanged) => {}
        }
    }

    /// Tells the cells whose items have gone.
    pub(crate) fn release_where_item_gone(&self) {
        self.leaving.take().into_iter().for_each(|holder| self.make_spare(holder));
        let has_lost_item = |(_, holder): &(usize, Rc<CellHolder>)| holder.status.get() == CellStatus::ItemGone;
        self.outdated().iter().filter(|cell| has_lost_item(cell)).for_each(|(_, holder)| holder.vacate());
    }

    /// Makes spares of the cells that `keep` rejects, unless they are [in use](View::is_in_use).
    pub(crate) fn recycle(&self, keep: impl Fn(usize) -> bool) {
        self.recycle_unless(|holder| keep(holder.index.get()));
    }

    /// Does the same with those whose content is out of date, other than the one at `except`.
    pub(crate) fn recycle_stale(&self, except: Option<usize>) {
        self.recycle_unless(|holder| holder.status.get() <= CellStatus::Moved || except == Some(holder.index.get()));
    }

    fn recycle_unless(&self, keep: impl Fn(&CellHolder) -> bool) {
        let unwanted = |holder: &mut Rc<CellHolder>| !keep(holder) && !holder.view.is_in_use();
        let gone: Vec<_> = self.loaded.borrow_mut().extract_if(.., unwanted).collect();
        gone.into_iter().for_each(|holder| self.make_spare(holder));
    }

    pub(crate) fn trim_spares(&self) {
        let excess = self.spare.borrow().len().saturating_sub(FEW_SPARES + 2 * self.loaded.borrow().len());
        let dropped: Vec<_> = self.spare.borrow_mut().drain(..excess).collect();
        dropped.iter().for_each(|holder| holder.view.remove_from_superview());
    }

    /// Takes every cell out of the list.
    pub(crate) fn remove_all(&self) {
        self.all().iter().for_each(|holder| holder.view.remove_from_superview());
    }

    fn all(&self) -> Vec<Rc<CellHolder>> {
        [&self.loaded, &self.leaving, &self.spare].iter().flat_map(|cells| cells.borrow().clone()).collect()
    }

    fn slot(&self, index: usize) -> Result<usize, usize> {
        self.loaded.borrow().binary_search_by_key(&index, |holder| holder.index.get())
    }

    fn at(&self, index: usize) -> Option<Rc<CellHolder>> {
        self.slot(index).ok().map(|slot| self.loaded.borrow()[slot].clone())
    }

    /// Gives the item at `index` a vacant cell.
    fn assign(&self, index: usize, kind: KeyHash, owner: &impl CellOwner) -> Result<Rc<CellHolder>, RowsChanged> {
        if let Ok(slot) = self.slot(index) {
            let former = self.loaded.borrow_mut().remove(slot);
            self.make_spare(former);
            owner.check()?;
        }
        let key = owner.key_at(index);
        owner.check()?;
        let holder = self.take_spare(kind).unwrap_or_else(|| {
            let (view, cell) = (View::with_behavior(Rc::new(RowView::default())), (self.make)(index));
            view.place((*cell).as_ref(), |bounds| bounds);
            owner.adopt(&view);
            let (index, key) = Default::default();
            Rc::new(CellHolder { view, cell, kind, index, status: Cell::new(CellStatus::Vacant), key })
        });
        holder.view.set_hidden_in_place(false);
        owner.check().inspect_err(|RowsChanged| self.make_spare(holder.clone()))?;
        holder.index.set(index);
        holder.key.set(key);
        let (Ok(slot) | Err(slot)) = self.slot(index);
        self.loaded.borrow_mut().insert(slot, holder.clone());
        Ok(holder)
    }

    fn fill(&self, holder: &CellHolder) {
        let reason = match holder.status.replace(CellStatus::Current) {
            CellStatus::Current | CellStatus::Moved => Some(Refill::Moved),
            CellStatus::Reloaded => Some(Refill::Reloaded),
            CellStatus::ItemGone | CellStatus::Vacant => None,
        };
        holder.view.set_outdated(false);
        holder.forget_reported_state();
        for fill in [&self.on_fill, &self.fill] {
            // The first may have edited the rows.
            if let Some(fill) = fill.get().filter(|_| holder.status.get() == CellStatus::Current) {
                holder.view.while_refilling(reason, || fill(&*holder.cell, holder.index.get()));
            }
        }
    }

    fn make_spare(&self, holder: Rc<CellHolder>) {
        holder.vacate();
        holder.view.set_hidden_in_place(true);
        self.spare.borrow_mut().push(holder);
    }

    fn take_spare(&self, kind: KeyHash) -> Option<Rc<CellHolder>> {
        let mut spare = self.spare.borrow_mut();
        let found = spare.iter().rposition(|holder| holder.kind == kind)?;
        Some(spare.remove(found))
    }
}
