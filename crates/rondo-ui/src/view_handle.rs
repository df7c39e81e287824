//! What every ready-made view's handle has in common.

/// Makes a handle dereference to its `$base` field, and gives it a weak form. `$shared` names the field that holds its
/// state, and `$marker` names the `PhantomData` field for its cell type.
macro_rules! view_handle {
    ($name:ident $(<$cell:ident>)?, $base:ident: $target:ty $(, $shared:ident)? $(; $marker:ident)?) => {
        impl$(<$cell>)? std::ops::Deref for $name$(<$cell>)? {
            type Target = $target;

            fn deref(&self) -> &Self::Target {
                &self.$base
            }
        }

        impl$(<$cell>)? AsRef<$crate::tree::View> for $name$(<$cell>)? {
            fn as_ref(&self) -> &$crate::tree::View {
                self.$base.as_ref()
            }
        }

        impl$(<$cell>)? std::fmt::Debug for $name$(<$cell>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.$base.fmt(f)
            }
        }

        impl$(<$cell: 'static>)? $name$(<$cell>)? {
            /// Returns a weak reference, which does not keep this view alive and upgrades to the same type.
            pub fn weak(&self) -> $crate::binding::WeakHandle<Self> {
                let $base = self.$base.weak();
                $(let $shared = std::rc::Rc::downgrade(&self.$shared);)?
                $crate::binding::WeakHandle::new(move || {
                    Some(Self {
                        $base: $base.upgrade()?,
                        $($shared: $shared.upgrade()?,)?
                        $($marker: std::marker::PhantomData)?
                    })
                })
            }
        }

        impl$(<$cell: 'static>)? $crate::binding::BindTarget for $name$(<$cell>)? {
            type Strong = Self;

            fn weak(&self) -> $crate::binding::WeakHandle<Self> {
                Self::weak(self)
            }
        }
    };
}

pub(crate) use view_handle;
