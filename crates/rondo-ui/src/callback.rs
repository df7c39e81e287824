//! Holding and calling users' callbacks with no borrow outstanding.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rondo_loop::RunLoop;

/// Turns a method into a callback that holds `target` weakly, and does nothing once `target` is gone.
///
/// A controller that owns views can hand them its own methods this way without making a reference cycle.
///
/// ```
/// # use std::rc::Rc;
/// # use rondo_ui::{Label, ListView, bind};
/// struct Names { list: ListView<Label>, names: Vec<String> }
///
/// impl Names {
///     fn fill(&self, row: &Label, index: usize) {
///         row.set_text(&self.names[index]);
///     }
/// }
///
/// let this = Rc::new(Names { list: ListView::new(Label::default), names: vec!["Ada".into()] });
/// this.list.set_rows(this.names.len(), bind(&this, Names::fill));
/// ```
pub fn bind<T, Arguments, M: BindMethod<T, Arguments>>(target: &impl BindTarget<T>, method: M) -> M::Bound {
    method.bind(target.to_weak())
}

/// What [`bind`] can hold weakly: an `Rc`, or the `Weak` that `Rc::new_cyclic` lends.
pub trait BindTarget<T> {
    /// A weak reference to the target.
    fn to_weak(&self) -> Weak<T>;
}

impl<T> BindTarget<T> for Rc<T> {
    fn to_weak(&self) -> Weak<T> {
        Rc::downgrade(self)
    }
}

impl<T> BindTarget<T> for Weak<T> {
    fn to_weak(&self) -> Weak<T> {
        self.clone()
    }
}

/// What [`bind`] takes: a function of `&T` and then nothing, a value, or a reference and a value.
pub trait BindMethod<T, Arguments> {
    /// The callback, which takes the arguments after `&T`.
    type Bound;

    /// See [`bind`].
    fn bind(self, target: Weak<T>) -> Self::Bound;
}

macro_rules! method {
    ($($name:ident: $generic:ident as $passed:ty),*) => {
        impl<T: 'static, $($generic,)* F: Fn(&T, $($passed),*) + 'static> BindMethod<T, ($($generic,)*)> for F {
            type Bound = Box<dyn Fn($($passed),*)>;

            fn bind(self, target: Weak<T>) -> Self::Bound {
                Box::new(move |$($name),*| {
                    if let Some(target) = target.upgrade() {
                        self(&target, $($name),*);
                    }
                })
            }
        }
    };
}

method!();
method!(value: A as A);
method!(reference: A as &A, value: B as B);

/// A place for one callback. Callers take a share of it, so it can be replaced or re-entered while it runs.
pub(crate) struct Slot<F: ?Sized>(RefCell<Option<Rc<F>>>);

impl<F: ?Sized> Slot<F> {
    pub(crate) fn set(&self, callback: Rc<F>) {
        drop(self.0.replace(Some(callback)));
    }

    pub(crate) fn clear(&self) {
        drop(self.0.take());
    }

    pub(crate) fn get(&self) -> Option<Rc<F>> {
        self.0.borrow().clone()
    }
}

impl Slot<dyn Fn()> {
    /// Calls the callback from the loop rather than from here, so that it may start a nested run.
    pub(crate) fn post(&self) {
        if let Some(callback) = self.get() {
            RunLoop::current().post(move || callback());
        }
    }
}

impl<F: ?Sized> Default for Slot<F> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}
