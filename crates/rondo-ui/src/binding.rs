//! Callbacks that hold their target weakly.

use std::borrow::Borrow;
use std::rc::{Rc, Weak};

use rondo_loop::RunLoop;

/// Turns a method into a callback that holds `target` weakly. The target can be any view, a window, the app, or an `Rc`.
///
/// A view owns its handlers. If a handler also owned that view, or a struct that contains the view, neither would ever
/// be freed. `bind` avoids that reference cycle.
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
/// After the target has been dropped, the callback does nothing and returns the default value of its return type. If
/// that type has no default, return an `Option`.
///
/// An async method starts running at once. When it first has to wait, it continues as a task on the run loop. The task
/// keeps the target alive until the method returns.
///
/// To bind a closure, use the macro [`bind!`](crate::bind!). Rust cannot infer the types of a closure that is passed to
/// this function.
pub fn bind<T: BindTarget, Shape, M: BindMethod<T::Strong, Shape>>(target: &T, method: M) -> M::Bound {
    method.bind(target.weak())
}

/// Turns a closure into a callback that holds its target weakly, as [`bind()`] does for a method.
///
/// The closure's first parameter is a reference to the target, and the handler's own arguments follow. The closure
/// takes ownership of any other variables that it uses, as if you had written `move`.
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

/// A weak reference to a view, a window or an `Rc`, which upgrades to the original type. Get one from any view's `weak`
/// method.
pub struct WeakHandle<T>(Rc<dyn Fn() -> Option<T>>);

impl<T> WeakHandle<T> {
    /// Creates a handle that calls `upgrade` to rebuild its target. Use it to implement [`BindTarget`] for a type of
    /// your own.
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

/// A type that [`bind()`] can hold weakly. Views, windows and `Rc` implement it, and so do weak references to them.
///
/// Because `std::rc::Weak` implements it, you can bind handlers inside `Rc::new_cyclic`.
pub trait BindTarget {
    /// The handle that keeps the target alive.
    type Strong: 'static;

    /// Returns a handle that does not keep the target alive.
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

/// A method that [`bind()`] can turn into a callback.
///
/// The method's first parameter is a reference to the target. It may also take one value, or a reference followed by a
/// value. Its return type must implement `Default`. An async method takes at most one value, and returns `()`.
#[diagnostic::on_unimplemented(
    message = "`bind` cannot make a callback of `{Self}`",
    note = "a method takes `&self` and then nothing, a value, or a reference and a value",
    note = "it returns a type with a `Default`, or is async and returns `()`; for anything else, use `bind!`"
)]
pub trait BindMethod<Strong, Shape> {
    /// The callback, which takes the arguments after the target.
    type Bound;

    /// Makes the callback. Call [`bind()`] rather than this method.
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
                    // Start at once: by the next turn, a row index that was passed in could refer to another item.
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
