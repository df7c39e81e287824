//! Callbacks that hold their target weakly.

use std::borrow::Borrow;
use std::rc::{Rc, Weak};

use rondo_loop::RunLoop;

/// Turns a method into a callback that holds `target` weakly. The target is a view of any type, a window, or an `Rc`.
///
/// A view owns its handlers, so a handler that owned the view, or a controller of it, would keep both for ever.
///
/// ```
/// # use std::rc::Rc;
/// # use rondo_ui::{Label, ListView, bind, rondo_loop::unblock};
/// struct Names { list: ListView<Label>, names: Vec<String> }
///
/// impl Names {
///     fn fill(&self, cell: &Label, row: usize) {
///         cell.set_text(&self.names[row]);
///     }
///
///     fn key(&self, row: usize) -> String {
///         self.names[row].clone()
///     }
///
///     async fn greet(&self, row: usize) {
///         let name = self.key(row);
///         unblock(move || println!("Hello, {name}")).await.ok();
///     }
/// }
///
/// let this = Rc::new(Names { list: ListView::new(Label::default), names: vec!["Ada".into()] });
/// this.list.set_rows(this.names.len(), bind(&this, Names::fill));
/// this.list.set_row_keys(bind(&this, Names::key));
/// this.list.on_activate(bind(&this, Names::greet));
/// ```
///
/// Once the target is gone the callback does nothing, and returns its type's default. Wrap a value that has none in
/// `Some`.
///
/// An async method starts at once, and from its first wait goes on as a task in the common modes. The task keeps the
/// target alive until it ends.
///
/// Rust infers no types for a closure that is passed here. For closures, use [`bind!`](crate::bind!).
pub fn bind<T: BindTarget, Shape, M: BindMethod<T::Strong, Shape>>(target: &T, method: M) -> M::Bound {
    method.bind(target.weak())
}

/// As [`bind()`], for a closure whose types are inferred. Its first parameter is the target, and it moves what it
/// captures.
///
/// ```
/// # use std::time::Duration;
/// # use rondo_ui::{Label, ListView, bind, rondo_loop::Timer};
/// let (list, status) = (ListView::new(Label::default), Label::default());
/// list.on_near_end(bind!(&list, |list| list.reload_all(list.row_count() + 50)));
/// list.on_selection_change(bind!(&status, |status, rows| status.set_text(format!("{} selected", rows.len()))));
/// let _timer = Timer::after(Duration::from_secs(3)).start(bind!(&status, |status, _| status.set_text("")));
/// ```
#[macro_export]
macro_rules! bind {
    ($target:expr, $(move)? |$this:pat_param $(, $argument:tt $(: $type:ty)?)*| $body:expr $(,)?) => {{
        let target = $crate::BindTarget::weak($target);
        move |$($argument $(: $type)?),*| target.upgrade().as_ref().map(|$this| $body).unwrap_or_default()
    }};
}

/// A handle that does not keep its target alive, and gives it back with its own type. Every view's `weak` makes one.
pub struct WeakHandle<T>(Rc<dyn Fn() -> Option<T>>);

impl<T> WeakHandle<T> {
    /// A handle that `upgrade` puts together again from weak parts, for implementing [`BindTarget`].
    pub fn new(upgrade: impl Fn() -> Option<T> + 'static) -> Self {
        Self(Rc::new(upgrade))
    }

    /// The target, if it is still alive.
    pub fn upgrade(&self) -> Option<T> {
        self.0()
    }
}

impl<T> Clone for WeakHandle<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> std::fmt::Debug for WeakHandle<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("WeakHandle").field(&std::any::type_name::<T>()).finish()
    }
}

/// What [`bind()`] can hold weakly: a view, a window, an `Rc`, or a weak form of one, such as `Rc::new_cyclic` lends.
pub trait BindTarget {
    /// The handle that keeps the target alive.
    type Strong: 'static;

    /// A handle that does not.
    fn weak(&self) -> WeakHandle<Self::Strong>;
}

impl<T: 'static> BindTarget for Rc<T> {
    type Strong = Self;

    fn weak(&self) -> WeakHandle<Self> {
        Rc::downgrade(self).weak()
    }
}

impl<T: 'static> BindTarget for Weak<T> {
    type Strong = Rc<T>;

    fn weak(&self) -> WeakHandle<Rc<T>> {
        let weak = self.clone();
        WeakHandle::new(move || weak.upgrade())
    }
}

impl<T: 'static> BindTarget for WeakHandle<T> {
    type Strong = T;

    fn weak(&self) -> Self {
        self.clone()
    }
}

impl<T: BindTarget> BindTarget for &T {
    type Strong = T::Strong;

    fn weak(&self) -> WeakHandle<T::Strong> {
        T::weak(self)
    }
}

/// What [`bind()`] takes: a function of a reference to the target, and then of nothing, a value, or a reference and a
/// value. It returns a type that has a default, or it is async and returns nothing.
#[diagnostic::on_unimplemented(
    message = "`bind` cannot make a callback of `{Self}`",
    note = "a method takes `&self` and then nothing, a value, or a reference and a value",
    note = "it returns a type with a `Default`, or is async and returns `()`; for anything else, use `bind!`"
)]
pub trait BindMethod<Strong, Shape> {
    /// The callback, which takes the arguments after the target.
    type Bound;

    /// See [`bind()`].
    fn bind(self, target: WeakHandle<Strong>) -> Self::Bound;
}

/// Markers that keep the implementations of [`BindMethod`] apart.
mod shape {
    pub struct Plain;
    pub struct Async;
    pub struct AsyncOwning;
}

macro_rules! plain_method {
    ($($name:ident: $generic:ident as $passed:ty),*) => {
        impl<S, T, R, $($generic,)* F> BindMethod<S, (shape::Plain, T, R, ($($generic,)*))> for F
        where
            S: Borrow<T> + 'static,
            R: Default,
            F: Fn(&T, $($passed),*) -> R + 'static,
        {
            type Bound = Box<dyn Fn($($passed),*) -> R>;

            fn bind(self, target: WeakHandle<S>) -> Self::Bound {
                Box::new(move |$($name),*| {
                    target.upgrade().map(|target| self(target.borrow(), $($name),*)).unwrap_or_default()
                })
            }
        }
    };
}

macro_rules! async_method {
    ($($name:ident: $generic:ident)?) => {
        async_method!(Async<T>, (&T), |target| target.borrow(), $($name: $generic)?);
        async_method!(AsyncOwning<>, (S), |target| target, $($name: $generic)?);
    };
    ($shape:ident<$($lent:ident)?>, ($receiver:ty), |$target:ident| $passed:expr, $($name:ident: $generic:ident)?) => {
        impl<S, $($lent,)? $($generic: 'static,)? F> BindMethod<S, (shape::$shape, $($lent,)? ($($generic,)?))> for F
        where
            S: $(Borrow<$lent> +)? 'static,
            F: AsyncFn($receiver, $($generic)?) + 'static,
        {
            type Bound = Box<dyn Fn($($generic)?)>;

            fn bind(self, target: WeakHandle<S>) -> Self::Bound {
                let method = Rc::new(self);
                Box::new(move |$($name)?| {
                    let (Some($target), method) = (target.upgrade(), method.clone()) else { return };
                    // At once, while a row that it was given is still the one that the user meant.
                    RunLoop::current().task().spawn_now(async move { method($passed, $($name)?).await }).detach();
                })
            }
        }
    };
}

plain_method!();
plain_method!(value: A as A);
plain_method!(reference: A as &A, value: B as B);
async_method!();
async_method!(value: A);
