//! The cells that stand for rows or headers now, and the spare ones.
//!
//! A cell belongs to one item for as long as it shows it, and follows it from index to index.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::ops::Range;
use std::rc::Rc;

use super::edit::RowsChanged;
use super::keys::Identity;
use super::row_map::RowMap;
use super::row_view::{CellState, RowView};
use crate::callback::Slot;
use crate::geometry::Point;
use crate::tree::{Refill, View};

/// There are at most so many spare cells, plus two for each one in use: a jump frees several viewports at once.
const FEW_SPARES: usize = 8;

trait AnyCell: Any + AsRef<View> {}

impl<C: Any + AsRef<View>> AnyCell for C {}

type Fill = dyn Fn(&dyn Any, usize);
type StateHandler = dyn Fn(&dyn Any, CellState);

/// How a cell stands to the item that it was last filled for. The later, the more is owed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Current,
    Moved,
    Reloaded,
    /// The item has gone, and the cell's views have not heard.
    Deserted,
    Vacant,
}

/// A user's cell, inside a view of ours that draws the selection.
pub(super) struct Holder {
    pub(super) view: View,
    cell: Box<dyn AnyCell>,
    kind: Identity,
    index: Cell<usize>,
    standing: Cell<Standing>,
    pub(super) key: Cell<Option<Identity>>,
}

impl Holder {
    pub(super) fn cell<C: 'static>(&self) -> Option<&C> {
        self.any_cell().downcast_ref()
    }

    pub(super) fn any_cell(&self) -> &dyn Any {
        &*self.cell
    }

    /// The index of the item that it shows, unless that has gone.
    pub(super) fn item(&self) -> Option<usize> {
        (self.standing.get() < Standing::Deserted).then_some(self.index.get())
    }

    fn owe_state(&self) {
        self.view.behavior::<RowView>().inspect(|row| row.told.set(None));
    }

    fn outdate(&self, standing: Standing) {
        self.standing.update(|old| old.max(standing));
        self.view.set_outdated(true);
    }

    /// Ends all that belongs to its item. The keyboard stays with the list.
    fn vacate(&self) {
        if self.standing.replace(Standing::Vacant) == Standing::Vacant {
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
pub(super) trait Owner {
    fn key_at(&self, index: usize) -> Option<Identity>;
    /// Puts a new cell's view into the list.
    fn adopt(&self, cell: &View);
    fn check(&self) -> Result<(), RowsChanged>;
}

/// No borrow here outlasts a call, because making and filling cells runs user code, which may edit the list.
pub(super) struct Cells {
    kind_of: Box<dyn Fn(usize) -> Identity>,
    make: Box<dyn Fn(usize) -> Box<dyn AnyCell>>,
    fill: Slot<Fill>,
    /// Comes before `fill`, and outlasts it.
    pub(super) on_fill: Slot<Fill>,
    pub(super) on_state: Slot<StateHandler>,
    /// In the order of their indices.
    loaded: RefCell<Vec<Rc<Holder>>>,
    /// Oldest first.
    spare: RefCell<Vec<Rc<Holder>>>,
    /// Cells whose rows were edited away. They are put away at layout, since that runs user code.
    leaving: RefCell<Vec<Rc<Holder>>>,
}

impl Cells {
    pub(super) fn new<K: Hash, C: AsRef<View> + 'static>(
        kind_of: impl Fn(usize) -> K + 'static,
        make: impl Fn(K) -> C + 'static,
    ) -> Self {
        let kind_of = Rc::new(kind_of);
        let kind_to_make = kind_of.clone();
        let (fill, loaded, spare, leaving) = Default::default();
        Self {
            kind_of: Box::new(move |index| Identity::of(kind_of(index))),
            make: Box::new(move |index| Box::new(make(kind_to_make(index)))),
            fill,
            on_fill: Slot::default(),
            on_state: Slot::default(),
            loaded,
            spare,
            leaving,
        }
    }

    pub(super) fn set_fill<C: 'static>(&self, fill: impl Fn(&C, usize) + 'static) {
        self.fill.set(Rc::new(move |cell, index| _ = cell.downcast_ref().map(|cell| fill(cell, index))));
    }

    pub(super) fn set_state_handler<C: 'static>(&self, handler: impl Fn(&C, CellState) + 'static) {
        self.on_state.set(Rc::new(move |cell, state| _ = cell.downcast_ref().map(|cell| handler(cell, state))));
        self.all().iter().for_each(|holder| holder.owe_state());
    }

    /// The cell that shows the item at `index`.
    pub(super) fn get(&self, index: usize) -> Option<Rc<Holder>> {
        self.at(index).filter(|holder| holder.item().is_some())
    }

    pub(super) fn standing(&self, index: usize) -> Standing {
        self.at(index).map_or(Standing::Vacant, |holder| holder.standing.get())
    }

    /// The cells that have a place, also those that wait there for a new item.
    pub(super) fn placed(&self) -> Vec<(usize, Rc<Holder>)> {
        self.loaded.borrow().iter().map(|holder| (holder.index.get(), holder.clone())).collect()
    }

    /// Those of them that are due for a fill, which in most frames is none.
    pub(super) fn outdated(&self) -> Vec<(usize, Rc<Holder>)> {
        let loaded = self.loaded.borrow();
        let outdated = loaded.iter().filter(|holder| holder.standing.get() != Standing::Current);
        outdated.map(|holder| (holder.index.get(), holder.clone())).collect()
    }

    /// The first cell that shows an item and whose view `is_it`, with its index.
    pub(super) fn find(&self, is_it: impl Fn(&View) -> bool) -> Option<(usize, Rc<Holder>)> {
        self.loaded.borrow().iter().filter(|holder| is_it(&holder.view)).find_map(|it| Some((it.item()?, it.clone())))
    }

    /// The cells that the last frame could show, also those whose items have gone since.
    pub(super) fn seen(&self) -> Vec<Rc<Holder>> {
        self.loaded.borrow().iter().chain(self.leaving.borrow().iter()).cloned().collect()
    }

    /// The cell that is seen at `point` and its index, unless its item has gone. Cells overlap while they glide.
    pub(super) fn under(&self, point: Point) -> Option<(usize, Rc<Holder>)> {
        let (loaded, leaving) = (self.loaded.borrow(), self.leaving.borrow());
        let depth = |view: &View| view.superview()?.shared_subviews().iter().position(|other| other == view);
        let hit =
            loaded.iter().chain(&*leaving).filter(|it| it.view.frame().contains(point) && it.view.is_interactive());
        let front = hit.max_by(|a, b| depth(&a.view).cmp(&depth(&b.view)))?;
        Some((front.item()?, front.clone()))
    }

    /// Has the cells at `indices` updated before their next event, and filled at the next layout.
    pub(super) fn outdate(&self, indices: Range<usize>, standing: Standing) {
        let loaded = self.loaded.borrow();
        loaded
            .iter()
            .filter(|holder| indices.contains(&holder.index.get()))
            .for_each(|holder| holder.outdate(standing));
    }

    /// Has each cell follow its item. It runs no user code.
    pub(super) fn follow(&self, map: &RowMap) {
        let (mut loaded, mut leaving) = (self.loaded.borrow_mut(), self.leaving.borrow_mut());
        leaving.extend(loaded.extract_if(.., |holder| {
            let index = map.get(holder.index.get());
            match index {
                Some(index) if holder.index.replace(index) == index => {}
                Some(_) => holder.outdate(Standing::Moved),
                None => holder.outdate(Standing::Deserted),
            }
            index.is_none()
        }));
        loaded.sort_by_key(|holder| holder.index.get());
    }

    /// Makes sure that `index` has a cell that is filled for it.
    pub(super) fn load(&self, index: usize, owner: &impl Owner) -> Result<Rc<Holder>, RowsChanged> {
        if let Some(holder) = self.at(index).filter(|holder| holder.standing.get() == Standing::Current) {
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
    pub(super) fn update(&self, view: &View, check: impl Fn() -> Result<(), RowsChanged>) {
        let Some(holder) = self.all().into_iter().find(|holder| holder.view == *view) else { return };
        let kind = holder.item().map(&*self.kind_of);
        match check() {
            Ok(()) if kind == Some(holder.kind) => self.fill(&holder),
            Ok(()) => holder.vacate(),
            Err(RowsChanged) => {}
        }
    }

    /// Tells the cells whose items have gone.
    pub(super) fn release_deserted(&self) {
        self.leaving.take().into_iter().for_each(|holder| self.put_away(holder));
        let is_deserted = |(_, holder): &(usize, Rc<Holder>)| holder.standing.get() == Standing::Deserted;
        self.outdated().iter().filter(|cell| is_deserted(cell)).for_each(|(_, holder)| holder.vacate());
    }

    /// Makes spares of the cells that are neither to be kept nor in the user's hands.
    pub(super) fn recycle(&self, keep: impl Fn(usize) -> bool) {
        self.recycle_unless(|holder| keep(holder.index.get()));
    }

    /// Does the same with those whose content is out of date, other than the one at `except`.
    pub(super) fn recycle_stale(&self, except: Option<usize>) {
        self.recycle_unless(|holder| holder.standing.get() <= Standing::Moved || except == Some(holder.index.get()));
    }

    fn recycle_unless(&self, keep: impl Fn(&Holder) -> bool) {
        let unwanted = |holder: &mut Rc<Holder>| !keep(holder) && !holder.view.is_in_use();
        let gone: Vec<_> = self.loaded.borrow_mut().extract_if(.., unwanted).collect();
        gone.into_iter().for_each(|holder| self.put_away(holder));
    }

    pub(super) fn trim_spares(&self) {
        let excess = self.spare.borrow().len().saturating_sub(FEW_SPARES + 2 * self.loaded.borrow().len());
        let dropped: Vec<_> = self.spare.borrow_mut().drain(..excess).collect();
        dropped.iter().for_each(|holder| holder.view.remove_from_superview());
    }

    /// Takes every cell out of the list.
    pub(super) fn remove_all(&self) {
        self.all().iter().for_each(|holder| holder.view.remove_from_superview());
    }

    fn all(&self) -> Vec<Rc<Holder>> {
        [&self.loaded, &self.leaving, &self.spare].iter().flat_map(|cells| cells.borrow().clone()).collect()
    }

    fn slot(&self, index: usize) -> Result<usize, usize> {
        self.loaded.borrow().binary_search_by_key(&index, |holder| holder.index.get())
    }

    fn at(&self, index: usize) -> Option<Rc<Holder>> {
        self.slot(index).ok().map(|slot| self.loaded.borrow()[slot].clone())
    }

    /// Gives the item at `index` a vacant cell.
    fn assign(&self, index: usize, kind: Identity, owner: &impl Owner) -> Result<Rc<Holder>, RowsChanged> {
        if let Ok(slot) = self.slot(index) {
            let former = self.loaded.borrow_mut().remove(slot);
            self.put_away(former);
            owner.check()?;
        }
        let key = owner.key_at(index);
        owner.check()?;
        let holder = self.take_spare(kind).unwrap_or_else(|| {
            let (view, cell) = (View::with_behavior(Rc::new(RowView::default())), (self.make)(index));
            view.place((*cell).as_ref(), |bounds| bounds);
            owner.adopt(&view);
            let (index, key) = Default::default();
            Rc::new(Holder { view, cell, kind, index, standing: Cell::new(Standing::Vacant), key })
        });
        holder.view.set_hidden_in_place(false);
        owner.check().inspect_err(|RowsChanged| self.put_away(holder.clone()))?;
        holder.index.set(index);
        holder.key.set(key);
        let (Ok(slot) | Err(slot)) = self.slot(index);
        self.loaded.borrow_mut().insert(slot, holder.clone());
        Ok(holder)
    }

    fn fill(&self, holder: &Holder) {
        let reason = match holder.standing.replace(Standing::Current) {
            Standing::Current | Standing::Moved => Some(Refill::Moved),
            Standing::Reloaded => Some(Refill::Reloaded),
            Standing::Deserted | Standing::Vacant => None,
        };
        holder.view.set_outdated(false);
        holder.owe_state();
        for fill in [&self.on_fill, &self.fill] {
            // The first may have edited the rows.
            if let Some(fill) = fill.get().filter(|_| holder.standing.get() == Standing::Current) {
                holder.view.while_refilling(reason, || fill(&*holder.cell, holder.index.get()));
            }
        }
    }

    fn put_away(&self, holder: Rc<Holder>) {
        holder.vacate();
        holder.view.set_hidden_in_place(true);
        self.spare.borrow_mut().push(holder);
    }

    fn take_spare(&self, kind: Identity) -> Option<Rc<Holder>> {
        let mut spare = self.spare.borrow_mut();
        let found = spare.iter().rposition(|holder| holder.kind == kind)?;
        Some(spare.remove(found))
    }
}
