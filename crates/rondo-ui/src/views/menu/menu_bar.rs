//! A row of titles that open menus.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use accesskit::{Action, HasPopup, Role};

use super::command::Command;
use super::entries::Menu;
use super::panel::OpenMenu;
use crate::accessibility::{AccessibilityAction, Description};
use crate::color::Color;
use crate::event::{Event, Key, KeyEvent, Modifiers, PointerButton, PointerEvent, PointerId, Response};
use crate::geometry::{Rect, Size};
use crate::layers::{Anchor, Edge};
use crate::paint::Canvas;
use crate::shortcut::Shortcut;
use crate::text::{TextAlignment, TextLayout, TextStyle};
use crate::tree::{Behavior, Interaction, View, WeakView};
use crate::view_handle::view_handle;

const DISABLED_OPACITY: f64 = 0.45;

/// A row of titles that open menus, drawn inside a window. Put it at the top of a column.
///
/// ```
/// # use rondo_ui::{Command, Menu, MenuBar, Shortcut, Stack, Window};
/// # fn build(window: &Window) {
/// let save = Command::new("Save", || println!("Saved")).shortcut(Shortcut::command('s'));
/// let bar = MenuBar::new().menu("File", Menu::new().item(&save)).menu("Edit", Menu::editing(window));
/// window.set_content(Stack::column().with(bar));
/// # }
/// ```
///
/// While the bar is visible, the shortcuts of its commands work wherever the focus is. F10 opens the first menu. Alt
/// with a letter opens the first menu whose title starts with that letter.
#[derive(Clone)]
pub struct MenuBar {
    view: View,
}

view_handle!(MenuBar, view: View);

#[derive(Default)]
struct Bar {
    open: RefCell<Option<OpenMenu>>,
}

struct Title {
    text: TextLayout,
    menu: Menu,
    is_hovered: Cell<bool>,
    is_open: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Opener {
    Pointer(PointerId),
    Key,
}

impl MenuBar {
    /// Makes a bar with no menus.
    pub fn new() -> Self {
        Self { view: View::with_behavior(Rc::new(Bar::default())) }
    }

    /// Adds `menu` at the end of the bar. The bar is a handle, so you can also add a menu later through a clone.
    pub fn menu(self, title: &str, menu: Menu) -> Self {
        let mut text = TextLayout::new(title, TextStyle::new());
        text.set_alignment(TextAlignment::Center);
        let title = Title { text, menu, is_hovered: Cell::default(), is_open: Cell::default() };
        self.add_subview(View::with_behavior(Rc::new(title)));
        self
    }

    /// Removes all menus from the bar.
    pub fn remove_all(&self) {
        titles(self).into_iter().for_each(|(view, _)| view.remove_from_superview());
    }
}

impl Default for MenuBar {
    fn default() -> Self {
        Self::new()
    }
}

fn titles(bar: &View) -> Vec<(View, Rc<Title>)> {
    bar.subviews().into_iter().filter_map(|view| Some((view.clone(), view.behavior()?))).collect()
}

/// Opens the menu of `view`, which is a title, in place of the one that is open.
fn open(view: &View, opener: Opener) {
    let bar = view.superview().and_then(|bar| bar.behavior::<Bar>());
    let Some((bar, title)) = bar.zip(view.behavior::<Title>()).filter(|(_, title)| !title.is_open.get()) else {
        return;
    };
    let (menu, weak) = (title.menu.prepare(Weak::new()), view.downgrade());
    menu.content().set_accessibility_label(title.text.text().as_str());
    menu.panel.on_sideways.set(Rc::new(crate::bind!(view, |view, edge| step(view, edge))));
    menu.add_interaction(Rc::new(TitleSwitcher(view.downgrade())));
    menu.content().add_interaction(Rc::new(TitleSwitcher(view.downgrade())));
    // The title may have been taken out of the bar by then.
    let weak_bar = Rc::downgrade(&bar);
    menu.on_close(move || {
        weak.upgrade().iter().for_each(note_closed);
        let _closed = weak_bar.upgrade().map(|bar| bar.open.borrow_mut().take_if(|menu| !menu.is_open()));
    });
    menu.show(Anchor::view(view).gap(2.0));
    if !menu.is_open() {
        return;
    }
    title.is_open.set(true);
    view.set_needs_display();
    match opener {
        Opener::Pointer(id) => _ = menu.content().claim_pointer(id),
        Opener::Key => menu.highlight(0),
    }
    bar.open.replace(Some(menu)).inspect(|former| former.close());
}

fn note_closed(view: &View) {
    view.behavior::<Title>().inspect(|title| title.is_open.set(false));
    view.set_needs_display();
}

/// Opens the next menu towards `edge` that has anything to show.
fn step(view: &View, edge: Edge) {
    let mut titles = view.superview().map(|bar| titles(&bar)).unwrap_or_default();
    if edge == Edge::Left {
        titles.reverse();
    }
    let after = titles.iter().position(|(each, _)| each == view).map_or(0, |index| index + 1);
    titles.rotate_left(after);
    titles.iter().find(|(_, title)| !title.menu.entries().is_empty()).inspect(|(next, _)| open(next, Opener::Key));
}

/// Opens another title's menu when the pointer moves over that title. It is added both to the open menu, which gets the
/// drags of the press that opened it, and to the menu's layer, which gets the moves outside the menu.
struct TitleSwitcher(WeakView);

impl TitleSwitcher {
    fn title_under(&self, pointer: &PointerEvent) -> Option<View> {
        let bar = self.0.upgrade()?.superview()?;
        bar.hit_test(bar.convert_point_from_window(pointer.window_position)?)
    }
}

impl Interaction for TitleSwitcher {
    fn handle_event(&self, _: &View, event: &Event) -> Response {
        if let Event::PointerMoved(pointer) | Event::PointerDragged(pointer) = event {
            self.title_under(pointer).inspect(|title| open(title, Opener::Pointer(pointer.id)));
        }
        Response::Ignored
    }
}

impl Behavior for Bar {
    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        let width = titles(view).iter().map(|(title, _)| title.size_that_fits(None).width).sum::<f64>()
            + view.theme().spacing();
        Size::new(width.min(max_width.unwrap_or(width)), view.theme().control_height())
    }

    fn layout(&self, view: &View) {
        let inset = (view.theme().spacing() / 2.0).round();
        let row = view.bounds().inset(inset, (inset / 2.0).round());
        titles(view).iter().fold(row.x, |x, (title, _)| {
            title.set_frame(Rect { x, width: title.size_that_fits(None).width, ..row });
            title.frame().right()
        });
    }

    fn handle_shortcut(&self, view: &View, key: &KeyEvent) -> Response {
        let titles = titles(view);
        let commands: Vec<_> = titles.iter().flat_map(|(_, title)| title.menu.keyed_commands()).collect();
        if Command::perform_for_key(&commands, key) == Response::Handled {
            return Response::Handled;
        }
        let wanted = titles.iter().find(|(_, title)| match (key.key, key.modifiers) {
            (Key::Function(10), Modifiers::NONE) => !title.menu.entries().is_empty(),
            (Key::Character(letter), Modifiers::ALT) => title.text.text().as_str().to_lowercase().starts_with(letter),
            _ => false,
        });
        // In a layout of another script, the key also stands for a Latin letter.
        let has_initial = |initial| Shortcut::new(Key::Character(initial), Modifiers::ALT).matches(key);
        let wanted = wanted.or_else(|| {
            titles.iter().find(|(_, title)| title.text.text().as_str().chars().next().is_some_and(has_initial))
        });
        wanted.filter(|_| !key.is_repeat).inspect(|(title, _)| open(title, Opener::Key));
        Response::handled_if(wanted.is_some())
    }

    fn describe(&self, _: &View) -> Option<Description> {
        Some(Description::new(Role::MenuBar))
    }

    fn type_name(&self) -> &'static str {
        "MenuBar"
    }
}

impl Behavior for Title {
    fn size_that_fits(&self, view: &View, _: Option<f64>) -> Size {
        let text = view.measure_text(&self.text, None);
        Size::new((text.width + 2.5 * view.theme().spacing()).ceil(), text.height)
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let tint = match (self.is_open.get(), self.is_hovered.get() && view.is_enabled()) {
            (true, _) => Color::PRESSED_TINT,
            (false, true) => Color::HOVER_TINT,
            (false, false) => Color::CLEAR,
        };
        canvas.fill_rounded_rect(canvas.bounds(), view.theme().corner_radius(), tint);
        canvas.with_opacity(if view.is_enabled() { 1.0 } else { DISABLED_OPACITY }, |canvas| {
            canvas.draw_text(&self.text, canvas.bounds())
        });
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        match event {
            Event::PointerDown(pointer) if pointer.button == PointerButton::Primary => {
                open(view, Opener::Pointer(pointer.id))
            }
            Event::Accessibility(AccessibilityAction::Click) => open(view, Opener::Key),
            Event::PointerEntered | Event::PointerExited => {
                self.is_hovered.set(*event == Event::PointerEntered);
                view.set_needs_display();
            }
            _ => return Response::Ignored,
        }
        Response::Handled
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = Description::new(Role::MenuItem);
        description.set_label(self.text.text().as_str());
        description.set_has_popup(HasPopup::Menu);
        description.set_expanded(self.is_open.get());
        description.add_action(Action::Click);
        Some(description)
    }

    fn type_name(&self) -> &'static str {
        "MenuTitle"
    }
}
