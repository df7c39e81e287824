//! Adding behaviour to a view from outside.

use std::any::Any;
use std::rc::Rc;

use super::node::{EventPhase, Interaction, View};

impl View {
    /// Adds `interaction` after this view's others. The view keeps it until it is [removed](Self::remove_interaction).
    pub fn add_interaction(&self, interaction: Rc<dyn Interaction>) {
        self.remove_interaction(&*interaction);
        self.0.interactions.borrow_mut().push(interaction);
    }

    /// Takes `interaction` from this view, if it has it. It hears of no further press, but if something else keeps it
    /// alive it still hears the rest of those that it saw begin.
    pub fn remove_interaction(&self, interaction: &dyn Interaction) {
        let is_it = |each: &mut Rc<dyn Interaction>| std::ptr::addr_eq(Rc::as_ptr(each), interaction);
        let _removed = self.0.interactions.borrow_mut().extract_if(.., is_it).next();
    }

    /// This view's first interaction of type `T`.
    pub fn interaction<T: Interaction>(&self) -> Option<Rc<T>> {
        self.interactions().find_map(|each| (each as Rc<dyn Any>).downcast().ok())
    }

    /// The same, after adding a default one if there is none.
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
