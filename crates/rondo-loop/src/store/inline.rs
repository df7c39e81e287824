//! A `FnOnce` that needs no allocation if it captures at most three words. Except on Windows, this is the crate's only
//! `unsafe`.
//!
//! The safe choices were measured with `post_batch` in `benches/loops`: a post takes 7 ns with this, 16 ns with the
//! `smallbox` crate, and 19 ns with a `Box` even in the bare floor.
#![expect(unsafe_code, reason = "see the module's documentation")]

use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};

type Word = MaybeUninit<usize>;
type Words = [Word; 3];

/// Each function takes words that hold an `F`, for the `F` that the table was made for, and moves it out. They come
/// singly so that they travel in registers.
struct Table {
    call: unsafe fn(Word, Word, Word),
    drop: unsafe fn(Word, Word, Word),
}

/// Stands in for a `Box<Dyn>`, from which it also gets `Send` or the lack of it.
pub(crate) struct Inline<Dyn: ?Sized> {
    table: &'static Table,
    /// Always holds the value that `table` was made for.
    words: Words,
    like: PhantomData<Box<Dyn>>,
}

pub(crate) type LocalFn = Inline<dyn FnOnce()>;
pub(crate) type SendFn = Inline<dyn FnOnce() + Send>;

impl LocalFn {
    #[inline]
    pub(crate) fn local(f: impl FnOnce() + 'static) -> Self {
        Self::new(f)
    }
}

impl SendFn {
    #[inline]
    pub(crate) fn send(f: impl FnOnce() + Send + 'static) -> Self {
        Self::new(f)
    }
}

const fn fits<F>() -> bool {
    size_of::<F>() <= size_of::<Words>() && align_of::<F>() <= align_of::<Words>()
}

impl<Dyn: ?Sized> Inline<Dyn> {
    /// Private, because nothing here makes `F` as `Send` as `Dyn` claims.
    #[inline]
    fn new<F: FnOnce() + 'static>(f: F) -> Self {
        if fits::<F>() { Self::store(f) } else { Self::store(Box::new(f)) }
    }

    #[inline]
    fn store<F: FnOnce() + 'static>(f: F) -> Self {
        assert!(fits::<F>());
        let mut words = [Word::uninit(); 3];
        // SAFETY: the words are large enough and aligned enough for an `F`.
        unsafe { words.as_mut_ptr().cast::<F>().write(f) };
        let table = &Table {
            // SAFETY: the caller passes these words and never uses them again.
            call: |a, b, c| unsafe { [a, b, c].as_ptr().cast::<F>().read()() },
            // SAFETY: as above.
            drop: |a, b, c| drop(unsafe { [a, b, c].as_ptr().cast::<F>().read() }),
        };
        Self { table, words, like: PhantomData }
    }

    #[inline]
    pub(crate) fn call(self) {
        let this = ManuallyDrop::new(self);
        // SAFETY: the words hold the table's value, and `this` is not dropped afterwards, even by a panic.
        unsafe { (this.table.call)(this.words[0], this.words[1], this.words[2]) }
    }
}

impl<Dyn: ?Sized> Drop for Inline<Dyn> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the words hold the table's value, since `call` prevents this drop, and this is their last use.
        unsafe { (self.table.drop)(self.words[0], self.words[1], self.words[2]) }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::rc::Rc;

    use super::LocalFn;

    /// Calls, drops and panics in a closure that captures `extra` and one word.
    fn check<T: Copy + PartialEq + Default + 'static>(extra: T) {
        let calls = Rc::new(Cell::new(0));
        let make = || {
            let calls = calls.clone();
            LocalFn::local(move || {
                assert!(extra != T::default());
                assert_eq!(calls.replace(calls.get() + 1), 0, "the second call panics on purpose");
            })
        };
        make().call();
        drop(make());
        assert_eq!((calls.get(), Rc::strong_count(&calls)), (1, 1));
        assert!(catch_unwind(AssertUnwindSafe(|| make().call())).is_err());
        assert_eq!((calls.get(), Rc::strong_count(&calls)), (2, 1));
    }

    #[test]
    fn captures_of_any_shape_are_dropped_exactly_once() {
        #[derive(Clone, Copy, Default, PartialEq)]
        #[repr(align(64))]
        struct Aligned(u8);

        check(1u8);
        check([1usize; 2]);
        check([1usize; 3]);
        check(Aligned(1));
    }
}
