//! The cells that stand for rows or headers now, and the spare ones.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::Range;
use std::rc::Rc;

use crate::callback::Slot;
use crate::view::{Behavior, View};

/// A user's key or kind, reduced to 64 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Identity(u64);

impl Identity {
    pub(super) fn of(value: impl Hash) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::default().hash_one(value))
    }
}

trait AnyCell: Any + AsRef<View> {}

impl<C: Any + AsRef<View>> AnyCell for C {}

type Fill = dyn Fn(&dyn Any, usize);

/// A user's cell, inside a view of ours that draws the selection.
pub(super) struct Holder {
    pub(super) view: View,
    cell: Box<dyn AnyCell>,
    kind: Identity,
    filled: Cell<bool>,
    pub(super) key: Cell<Option<Identity>>,
}

impl Holder {
    pub(super) fn cell<C: 'static>(&self) -> Option<&C> {
        (&*self.cell as &dyn Any).downcast_ref()
    }
}

struct Wrapper;

impl Behavior for Wrapper {
    fn height_that_fits(&self, view: &View, width: f64) -> f64 {
        view.shared_subviews().first().map_or(0.0, |cell| cell.height_that_fits(width))
    }
}

/// No borrow here outlasts a call, because making and filling cells runs user code, which may edit the list.
pub(super) struct Cells {
    kind_of: Box<dyn Fn(usize) -> Identity>,
    make: Box<dyn Fn(usize) -> Box<dyn AnyCell>>,
    fill: Slot<Fill>,
    loaded: RefCell<BTreeMap<usize, Rc<Holder>>>,
    spare: RefCell<Vec<Rc<Holder>>>,
    /// Cells whose rows were edited away. They are hidden at layout, since that can run handlers.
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
            loaded,
            spare,
            leaving,
        }
    }

    pub(super) fn set_fill<C: 'static>(&self, fill: impl Fn(&C, usize) + 'static) {
        self.fill.set(Rc::new(move |cell, index| _ = cell.downcast_ref().map(|cell| fill(cell, index))));
    }

    pub(super) fn get(&self, index: usize) -> Option<Rc<Holder>> {
        self.loaded.borrow().get(&index).cloned()
    }

    pub(super) fn is_filled(&self, index: usize) -> bool {
        self.get(index).is_some_and(|holder| holder.filled.get())
    }

    pub(super) fn all(&self) -> Vec<(usize, Rc<Holder>)> {
        self.loaded.borrow().iter().map(|(index, holder)| (*index, holder.clone())).collect()
    }

    /// The views of all cells, in use or not.
    pub(super) fn views(&self) -> Vec<View> {
        let (loaded, spare, leaving) = (self.loaded.borrow(), self.spare.borrow(), self.leaving.borrow());
        loaded.values().chain(&*spare).chain(&*leaving).map(|holder| holder.view.clone()).collect()
    }

    /// Gives `index` a cell and fills it. `adopt` puts a new cell's view into the list.
    pub(super) fn fill(&self, index: usize, adopt: impl FnOnce(&View)) -> Rc<Holder> {
        let kind = (self.kind_of)(index);
        let holder = self.get(index).filter(|holder| holder.kind == kind).or_else(|| self.take_spare(kind));
        let holder = holder.unwrap_or_else(|| {
            let (view, cell) = (View::with_behavior(Rc::new(Wrapper)), (self.make)(index));
            view.place((*cell).as_ref(), |bounds| bounds);
            adopt(&view);
            Rc::new(Holder { view, cell, kind, filled: Cell::default(), key: Cell::default() })
        });
        let replaced = self.loaded.borrow_mut().insert(index, holder.clone());
        if let Some(other) = replaced.filter(|other| !Rc::ptr_eq(other, &holder)) {
            self.put_away(other);
        }
        holder.filled.set(true);
        holder.view.set_hidden_in_place(false);
        if let Some(fill) = self.fill.get() {
            fill(&*holder.cell, index);
        }
        holder
    }

    /// Has `indices` filled again at the next layout.
    pub(super) fn invalidate(&self, indices: Range<usize>) {
        self.loaded.borrow().range(indices).for_each(|(_, holder)| holder.filled.set(false));
    }

    /// Moves each cell to a new index, or out of use.
    pub(super) fn reindex(&self, new_index: impl Fn(usize, &Holder) -> Option<usize>) {
        let (mut loaded, mut leaving) = (self.loaded.borrow_mut(), self.leaving.borrow_mut());
        for (index, holder) in std::mem::take(&mut *loaded) {
            leaving.extend(match new_index(index, &holder) {
                Some(index) => loaded.insert(index, holder),
                None => Some(holder),
            });
        }
    }

    /// Makes spares of the cells that are not to be kept.
    pub(super) fn recycle(&self, keep: impl Fn(usize, bool) -> bool) {
        let mut gone = self.leaving.take();
        let unwanted = |index: &usize, holder: &mut Rc<Holder>| !keep(*index, holder.filled.get());
        gone.extend(self.loaded.borrow_mut().extract_if(.., unwanted).map(|(_, holder)| holder));
        gone.into_iter().for_each(|holder| self.put_away(holder));
    }

    fn put_away(&self, holder: Rc<Holder>) {
        holder.view.set_hidden_in_place(true);
        self.spare.borrow_mut().push(holder);
    }

    fn take_spare(&self, kind: Identity) -> Option<Rc<Holder>> {
        let mut spare = self.spare.borrow_mut();
        let found = spare.iter().rposition(|holder| holder.kind == kind)?;
        Some(spare.swap_remove(found))
    }
}
