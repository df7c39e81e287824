//! Gets a window's composed frames onto the display, painting as little as each buffer allows.

use std::cell::{Cell, RefCell};

use super::diagnostics::Diagnostics;
use crate::error::Error;
use crate::geometry::PixelSize;
use crate::paint::{Damage, DamageHistory, Surface};
use crate::platform::{Frame, NextFrame, PlatformWindow};
use crate::tree::{View, WindowContext, compose, render, window_background};

#[derive(Default)]
pub(super) struct Presenter {
    history: RefCell<DamageHistory>,
    next: Cell<Basis>,
    /// The pixel behind all views in the last frame. No view's damage covers it.
    background: Cell<u32>,
    pub(super) diagnostics: RefCell<Option<Diagnostics>>,
}

/// How much of the last frame the next one can rely on.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Basis {
    Partial,
    #[default]
    Repainted,
    /// Drawing panicked, so the recorded drawings cannot be trusted either.
    Redrawn,
}

impl Presenter {
    /// Makes the next frame a full one. After a resize this also covers Wayland's buffers, which keep their old ages.
    pub(super) fn repaint_all(&self, root: &View) {
        if self.next.get() < Basis::Repainted {
            self.next.set(Basis::Repainted);
        }
        root.mark_for_commit();
    }

    pub(super) fn diagnose(&self, step: impl FnOnce(&mut Diagnostics)) {
        if let Some(diagnostics) = &mut *self.diagnostics.borrow_mut() {
            step(diagnostics);
        }
    }

    /// Returns `None` if the frame would look like the last one.
    pub(super) fn present(
        &self,
        root: &View,
        context: &WindowContext,
        window: &dyn PlatformWindow,
        size: PixelSize,
    ) -> Result<Option<NextFrame>, Error> {
        let basis = self.next.replace(Basis::Redrawn);
        if basis == Basis::Redrawn {
            root.set_needs_display_throughout();
        }
        let mut damage = compose(root, context);
        let background = window_background(root, context.appearance.get());
        if self.background.replace(background) != background || basis != Basis::Partial {
            self.history.take();
            damage = Damage::everything(size);
        }
        self.diagnose(|diagnostics| diagnostics.annotate(&mut damage, context, size));
        let mut next_frame = None;
        if !damage.is_empty() {
            let mut history = self.history.borrow_mut();
            history.push(damage);
            let diagnostics = self.diagnostics.borrow();
            let above = diagnostics.as_ref().map(Diagnostics::drawing);
            let apply = &|pixels: &mut [u32], damage: &Damage| {
                render(root, above, &mut Surface::new(pixels, size), damage, context.appearance.get());
            };
            next_frame = Some(window.present(&Frame { size, history: &history, apply })?);
        }
        self.next.set(Basis::Partial);
        Ok(next_frame)
    }
}
