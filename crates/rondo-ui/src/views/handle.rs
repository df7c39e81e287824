//! What every ready-made view's handle has in common.

/// Lets a handle stand wherever its `$base` field does, much as a UIKit class stands for its superclass.
macro_rules! view_handle {
    ($name:ident $(<$cell:ident>)?, $base:ident: $target:ty) => {
        impl$(<$cell>)? std::ops::Deref for $name$(<$cell>)? {
            type Target = $target;

            fn deref(&self) -> &Self::Target {
                &self.$base
            }
        }

        impl$(<$cell>)? AsRef<$crate::view::View> for $name$(<$cell>)? {
            fn as_ref(&self) -> &$crate::view::View {
                self.$base.as_ref()
            }
        }

        impl$(<$cell>)? std::fmt::Debug for $name$(<$cell>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.$base.fmt(f)
            }
        }
    };
}

pub(super) use view_handle;
