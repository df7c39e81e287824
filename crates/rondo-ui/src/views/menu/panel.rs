//! A menu that is open, with the submenus that hang on it.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::rc::{Rc, Weak};
use std::time::Instant;

use accesskit::Role;
use rondo_loop::{RunLoop, Timer};

use super::command::Command;
use super::entries::{Entry, Menu};
use super::item_view::{Emphasis, Item};
use crate::accessibility::{AccessibilityAction, Description};
use crate::callback::Slot;
use crate::event::{Event, KeyEvent, Response};
use crate::geometry::{Point, Rect, Size};
use crate::input::{FocusScope, LayerPolicy};
use crate::layers::{Anchor, Edge, Layer};
use crate::tree::{Behavior, Interaction, View, WeakView};
use crate::views::scroll::{ScrollAxes, ScrollView};

/// Only this many of the longest items are measured to find a menu's width.
const MEASURED_ITEMS: usize = 100;
/// The least and the greatest width of a menu, as multiples of the text size.
const WIDTHS: std::ops::RangeInclusive<f64> = 10.0..=48.0;

/// A [`Menu`] that is on screen. It dereferences to [`Layer`], so you can [close](Layer::close) it or [find out when it
/// closes](Layer::on_close).
#[derive(Clone)]
pub struct OpenMenu {
    layer: Layer,
    pub(super) panel: Rc<Panel>,
}

impl std::ops::Deref for OpenMenu {
    type Target = Layer;

    fn deref(&self) -> &Layer {
        &self.layer
    }
}

impl std::fmt::Debug for OpenMenu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("OpenMenu").field(&self.panel.menu).finish()
    }
}

impl OpenMenu {
    /// Highlights the first enabled item at or after `index`, and scrolls to it. Separators have indices too.
    pub fn highlight(&self, index: usize) {
        self.panel.move_to((index..self.panel.items.len()).find(|&index| self.panel.is_enabled(index)));
    }
}

impl Menu {
    /// Opens the menu at `anchor`, such as below a button, and returns at once.
    ///
    /// It closes any other menu in that window. An empty menu does not open. Until the user chooses an item or
    /// dismisses the menu, the menu gets the keys and the loop runs in [`Mode::TRACKING`](rondo_loop::Mode::TRACKING).
    /// The focus does not move.
    pub fn open(&self, anchor: impl Into<Anchor>) -> OpenMenu {
        let anchor = anchor.into();
        let (by_key, menu) = (anchor.target().is_some_and(|view| view.shows_focus()), self.prepare(Weak::new()));
        menu.show_alone(anchor);
        if by_key {
            menu.highlight(0);
        }
        menu
    }

    pub(super) fn prepare(&self, parent: Weak<Panel>) -> OpenMenu {
        let items: Vec<_> = self.entries().into_iter().map(|entry| Rc::new(Item::new(entry))).collect();
        let (is_indented, rows) = (items.iter().any(|item| item.needs_indent()), View::with_behavior(Rc::new(Rows)));
        let clicks = Rc::new(ScreenReaderClicks);
        let add = |item: Rc<Item>| {
            let view = View::with_behavior(item.clone());
            item.is_indented.set(is_indented);
            view.set_enabled(item.entry.is_enabled());
            view.add_interaction(clicks.clone());
            rows.add_subview(&view);
            (view, item)
        };
        let panel = Rc::new(Panel {
            items: items.into_iter().map(add).collect(),
            scroll_view: ScrollView::new(&rows, ScrollAxes::Vertical),
            menu: self.clone(),
            parent,
            view: RefCell::default(),
            highlighted: Cell::default(),
            submenu: RefCell::default(),
            submenu_timer: Cell::default(),
            typed: RefCell::default(),
            last_pointer: Cell::default(),
            opening: Cell::default(),
            renew: Slot::default(),
            on_sideways: Slot::default(),
        });
        let view = View::with_behavior(panel.clone());
        view.add_subview(&panel.scroll_view);
        panel.view.replace(view.downgrade());
        let layer = Layer::new(view, LayerPolicy::Transient);
        layer.set_focus_scope(FocusScope::Menu);
        OpenMenu { layer, panel }
    }
}

impl OpenMenu {
    /// Shows it in place of any other menu of its window.
    pub(super) fn show_alone(&self, anchor: Anchor) {
        self.show(anchor);
        let is_other =
            |layer: &Layer| layer.content().behavior::<Panel>().is_some_and(|its| !Rc::ptr_eq(&its, &self.panel));
        self.window().iter().flat_map(|window| window.layers()).filter(is_other).for_each(|other| other.close());
    }

    pub(super) fn show(&self, anchor: Anchor) {
        let pointer = anchor.target().and_then(|view| view.ancestry().last()?.pointer_position());
        self.panel.opening.set(pointer.map(|position| (position, RunLoop::current().now())));
        if !self.panel.items.is_empty() {
            self.open(anchor);
        }
    }
}

/// What has happened, while a context menu was open, to the view that it was built for.
pub(in crate::views) enum Renewal {
    Unchanged,
    /// Its handlers have changed, as they do when its row moves. This is the menu that it would have now.
    Rebuilt(Menu),
    Gone,
}

pub(super) struct Panel {
    pub(super) menu: Menu,
    pub(super) items: Vec<(View, Rc<Item>)>,
    pub(super) scroll_view: ScrollView,
    pub(super) parent: Weak<Panel>,
    view: RefCell<WeakView>,
    pub(super) highlighted: Cell<Option<usize>>,
    /// The open submenu, with the index of its item. The submenu's layer owns it.
    submenu: RefCell<Option<(usize, Weak<Panel>)>>,
    /// Opens or closes a submenu once the pointer has rested.
    pub(super) submenu_timer: Cell<Option<Timer>>,
    /// What has been typed to find an item, and when.
    pub(super) typed: RefCell<Option<(String, Instant)>>,
    pub(super) last_pointer: Cell<Option<Point>>,
    /// Where the pointer was when the menu opened, and when. It lasts until the next press.
    pub(super) opening: Cell<Option<(Point, Instant)>>,
    pub(super) renew: Slot<dyn Fn() -> Renewal>,
    /// Called for a Left or Right key that neither enters nor leaves a submenu.
    pub(super) on_sideways: Slot<dyn Fn(Edge)>,
}

impl Panel {
    pub(super) fn view(&self) -> Option<View> {
        self.view.borrow().upgrade()
    }

    /// This panel, then its parent menu, and so on up to the root.
    pub(super) fn with_parents(self: &Rc<Self>) -> impl Iterator<Item = Rc<Self>> + use<> {
        std::iter::successors(Some(self.clone()), |panel| panel.parent.upgrade())
    }

    pub(super) fn root(self: &Rc<Self>) -> Rc<Self> {
        self.with_parents().last().unwrap_or_else(|| self.clone())
    }

    pub(super) fn submenu(&self) -> Option<(usize, Rc<Self>)> {
        let (index, panel) = self.submenu.borrow().clone()?;
        Some((index, panel.upgrade().filter(|panel| panel.view().is_some_and(|view| view.window().is_some()))?))
    }

    pub(super) fn is_enabled(&self, index: usize) -> bool {
        self.items.get(index).is_some_and(|(view, _)| view.is_enabled())
    }

    pub(super) fn set_highlighted(&self, new: Option<usize>) {
        let expanded = self.submenu().map(|(index, _)| index);
        let emphasis = if new == expanded { Emphasis::Expanded } else { Emphasis::Highlighted };
        let old = self.highlighted.replace(new).filter(|old| Some(*old) != new);
        for (index, emphasis) in old.map(|old| (old, Emphasis::None)).into_iter().chain(new.zip(Some(emphasis))) {
            let (view, item) = &self.items[index];
            if item.emphasis.replace(emphasis) != emphasis {
                view.set_needs_display();
            }
        }
    }

    /// Highlights as a key does.
    pub(super) fn move_to(&self, index: Option<usize>) {
        if let Some(index) = index {
            self.submenu_timer.take();
            self.set_highlighted(Some(index));
            self.items[index].0.scroll_into_view();
        }
    }

    /// Opens the highlighted item's submenu, if it has one, and closes any other.
    pub(super) fn expand(self: &Rc<Self>) -> Option<Rc<Self>> {
        self.submenu_timer.take();
        match self.submenu() {
            Some((index, open)) if Some(index) == self.highlighted.get() => return Some(open),
            Some((_, other)) => other.close(),
            None => {}
        }
        let index = self.highlighted.get()?;
        let (row, Entry::Submenu(title, menu)) = (&self.items[index].0, &self.items[index].1.entry) else {
            return None;
        };
        let (submenu, inset, this) = (menu.prepare(Rc::downgrade(self)), inset(row), Rc::downgrade(self));
        submenu.content().set_accessibility_label(title);
        submenu.on_close(move || this.upgrade().iter().for_each(|this| this.set_highlighted(this.highlighted.get())));
        self.submenu.replace(Some((index, Rc::downgrade(&submenu.panel))));
        submenu.show(Anchor::rect(row, self.item_bounds(index).inset(-inset / 2.0, -inset)).edge(Edge::Right));
        self.set_highlighted(Some(index));
        Some(submenu.panel)
    }

    /// Keys can open a submenu before the menu's first layout, so then this predicts the item's size.
    fn item_bounds(&self, index: usize) -> Rect {
        let (row, item) = &self.items[index];
        match self.view().filter(|_| row.bounds().width == 0.0) {
            Some(view) => {
                Rect::new(0.0, 0.0, view.size_that_fits(None).width - 2.0 * inset(&view), item.height(&row.theme()))
            }
            None => row.bounds(),
        }
    }

    pub(super) fn close(&self) {
        self.view().and_then(|view| view.layer()).inspect(Layer::close);
    }

    /// Chooses the highlighted item, or goes into its submenu.
    pub(super) fn activate(self: &Rc<Self>) {
        match self.highlighted.get().map(|at| (at, &self.items[at].1.entry)) {
            Some((index, Entry::Command(_))) => self.choose(index),
            _ => _ = self.enter_submenu(),
        }
    }

    /// Closes all the panels, and performs the command of the item at `index`.
    pub(super) fn choose(self: &Rc<Self>, index: usize) {
        let Entry::Command(command) = &self.items[index].1.entry else { return };
        let step = |panel: &Self, index: usize| {
            let title = &panel.items[index].1.title;
            (title.clone(), panel.items[..index].iter().filter(|(_, item)| item.title == *title).count())
        };
        let above = self.with_parents().skip(1).filter_map(|panel| Some(step(&panel, panel.submenu()?.0)));
        let mut path: Vec<_> = [step(self, index)].into_iter().chain(above).collect();
        path.reverse();
        self.finish(command.clone(), |menu| menu.find(&path));
    }

    /// `again` finds the same command in a menu that has been rebuilt.
    pub(super) fn finish(self: &Rc<Self>, command: Command, again: impl FnOnce(&Menu) -> Option<Command>) {
        let root = self.root();
        root.close();
        match root.renew.get().map_or(Renewal::Unchanged, |renew| renew()) {
            Renewal::Unchanged => command.perform(),
            Renewal::Rebuilt(menu) => again(&menu).iter().for_each(Command::perform),
            Renewal::Gone => {}
        }
    }
}

/// The room around the rows.
fn inset(view: &View) -> f64 {
    (view.theme().spacing() / 2.0).round()
}

impl Behavior for Panel {
    fn size_that_fits(&self, view: &View, _: Option<f64>) -> Size {
        let mut widest: Vec<_> = self.items.iter().collect();
        widest.sort_by_key(|(_, item)| Reverse(item.estimated_width()));
        let widths = widest.iter().take(MEASURED_ITEMS).map(|(row, _)| row.size_that_fits(None).width);
        let em = view.theme().text_size();
        let width = widths.fold(WIDTHS.start() * em, f64::max).min(WIDTHS.end() * em);
        Size::new(width.ceil() + 2.0 * inset(view), self.height_that_fits(view, width))
    }

    fn height_that_fits(&self, view: &View, width: f64) -> f64 {
        self.scroll_view.height_that_fits(width) + 2.0 * inset(view)
    }

    fn layout(&self, view: &View) {
        self.scroll_view.set_frame(view.bounds().inset(inset(view), inset(view)));
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let Some(this) = view.behavior::<Self>() else { return Response::Ignored };
        if let Event::KeyDown(key) = event { this.key(key) } else { this.handle_pointer(event) }
    }

    fn handle_shortcut(&self, view: &View, key: &KeyEvent) -> Response {
        view.behavior::<Self>().map_or(Response::Ignored, |this| this.shortcut(key))
    }

    fn describe(&self, _: &View) -> Option<Description> {
        Some(Description::new(Role::Menu))
    }

    fn type_name(&self) -> &'static str {
        "Menu"
    }
}

/// On each item, because a press at its place would miss one that is scrolled away or under a submenu.
struct ScreenReaderClicks;

impl Interaction for ScreenReaderClicks {
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let Event::Accessibility(AccessibilityAction::Click) = event else { return Response::Ignored };
        let Some(panel) = view.ancestry().find_map(|view| view.behavior::<Panel>()) else { return Response::Ignored };
        panel.move_to(panel.items.iter().position(|(item, _)| item == view));
        panel.activate();
        Response::Handled
    }
}

/// The items, one below another. It hands the pointer to the panel before the scroll view can drag with it.
struct Rows;

impl Rows {
    fn heights(view: &View) -> impl Iterator<Item = (View, f64)> {
        let theme = view.theme();
        view.subviews().into_iter().filter_map(move |row| Some((row.clone(), row.behavior::<Item>()?.height(&theme))))
    }
}

impl Behavior for Rows {
    fn size_that_fits(&self, view: &View, _: Option<f64>) -> Size {
        Size::new(0.0, Self::heights(view).map(|(_, height)| height).sum())
    }

    fn layout(&self, view: &View) {
        Self::heights(view).fold(0.0, |y, (row, height)| {
            row.set_frame(Rect::new(0.0, y, view.bounds().width, height));
            y + height
        });
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        view.ancestry()
            .find_map(|view| view.behavior::<Panel>())
            .map_or(Response::Ignored, |panel| panel.handle_pointer(event))
    }

    fn type_name(&self) -> &'static str {
        "MenuItems"
    }
}
