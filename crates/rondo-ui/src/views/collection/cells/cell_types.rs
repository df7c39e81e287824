//! Tuples and structs of views as cells. The first member is the cell's view, and the others are views inside it.

use crate::tree::View;

macro_rules! tuple_cells {
    ($(($($part:ident),*))*) => {$(
        /// The first member stands for the tuple, so that a list's cell can be a view together with those inside it.
        impl<Root: AsRef<View>, $($part),*> AsRef<View> for (Root, $($part),*) {
            fn as_ref(&self) -> &View {
                self.0.as_ref()
            }
        }
    )*};
}

tuple_cells!((A)(A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(A, B, C, D, E, F)(A, B, C, D, E, F, G));

/// Declares a struct that can be used as a list's cell, by implementing `AsRef<View>` for it. The first field is the
/// view that is shown. The other fields are usually handles to views inside it.
///
/// ```
/// # use rondo_ui::{Label, ListView, Stack, cell};
/// cell! {
///     struct Message { row: Stack, sender: Label, subject: Label }
/// }
///
/// let list = ListView::new(|| {
///     let (sender, subject) = (Label::default(), Label::default());
///     Message { row: Stack::column().with(&sender).with(&subject), sender, subject }
/// });
/// list.set_rows(3, |message, row| message.subject.set_text(format!("Message {row}")));
/// ```
#[macro_export]
macro_rules! cell {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $(#[$root_meta:meta])* $root_vis:vis $root:ident: $($fields:tt)+
    }) => {
        $(#[$meta])* $vis struct $name { $(#[$root_meta])* $root_vis $root: $($fields)+ }
        $crate::cell!(@as_view $name, $root);
    };
    ($(#[$meta:meta])* $vis:vis struct $name:ident($($fields:tt)+);) => {
        $(#[$meta])* $vis struct $name($($fields)+);
        $crate::cell!(@as_view $name, 0);
    };
    (@as_view $name:ident, $root:tt) => {
        impl ::core::convert::AsRef<$crate::View> for $name {
            fn as_ref(&self) -> &$crate::View {
                ::core::convert::AsRef::as_ref(&self.$root)
            }
        }
    };
}
