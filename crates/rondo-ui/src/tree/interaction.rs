//! Adding behaviour to a view from outside.

use std::any::Any;
use std::rc::Rc;

use super::node::{EventPhase, Interaction, View};

impl View {
    /// Adds `interaction` to this view, after any others. The view owns it until you [remove](Self::remove_interaction)
    /// it.
    pub fn add_interaction(&self, interaction: Rc<dyn Interaction>) {
        self.remove_interaction(&*interaction);
        self.0.interactions.borrow_mut().push(interaction);
    }

    /// Removes `interaction` from this view, if the view has it.
    ///
    /// The interaction sees no new presses. If you keep it alive, it still sees the rest of any press that has begun.
    pub fn remove_interaction(&self, interaction: &dyn Interaction) {
        let is_it = |each: &mut Rc<dyn Interaction>| std::ptr::addr_eq(Rc::as_ptr(each), interaction);
        let _removed = self.0.interactions.borrow_mut().extract_if(.., is_it).next();
    }

    /// This view's first interaction of type `T`.
    pub fn interaction<T: Interaction>(&self) -> Option<Rc<T>> {
        self.interactions().find_map(|each| (each as Rc<dyn Any>).downcast().ok())
    }

    /// Returns this view's first interaction of type `T`, after adding `T::default()` if there is none.
    pub fn interaction_or_default<T: Interaction + Default>(&self) -> Rc<T> {
        self.interaction().unwrap_or_else(|| {
            let interaction = Rc::new(T::default());
            self.add_interaction(interaction.clone());
            interaction
        })
    }

    pub(crate) fn interactions(&self) -> impl Iterator<Item = Rc<dyn Interaction>> + use<> {
        self.0.interactions.borrow().clone().into_iter()
    }

    pub(crate) fn interactions_in(&self, phase: EventPhase) -> impl Iterator<Item = Rc<dyn Interaction>> + use<> {
        self.interactions().filter(move |each| each.phase() == phase)
    }
}
