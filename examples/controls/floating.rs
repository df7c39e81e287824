//! The page of popovers, toasts and context menus.

use std::cell::RefCell;
use std::rc::Rc;

use rondo_ui::{
    Anchor, Button, Checkbox, Color, Command, Icon, Key, Label, ListView, Menu, Popover, ScrollView, SelectionMode,
    Sizing, Slider, Stack, Toast, bind,
};

use super::parts::{BOLD, QUIET, Status, page, section};

const PLANETS: [&str; 8] = ["Mercury", "Venus", "Earth", "Mars", "Jupiter", "Saturn", "Uranus", "Neptune"];

pub(crate) struct Floating {
    pub(crate) page: ScrollView,
    list: ListView<Label>,
    names: RefCell<Vec<&'static str>>,
    status: Status,
}

impl Floating {
    pub(crate) fn new(status: &Status) -> Rc<Self> {
        let list = ListView::new(Label::default);
        let hint = Label::styled("Right-click a row, or press the Menu key. Delete removes the selected one.", QUIET);
        let rows = section("Context menus").with(hint.wrapping()).with_sized(&list, Sizing::Fixed(150.0));
        let page = page([section("Popovers, tooltips and toasts").with(buttons(status)), rows]);
        let this = Rc::new(Self { page, list, names: RefCell::new(PLANETS.into()), status: status.clone() });

        let list = &this.list;
        list.set_accessibility_label("Planets");
        list.set_background(Color::BACKGROUND);
        list.set_row_height(30.0);
        list.set_selection_mode(SelectionMode::Single);
        list.set_rows(
            PLANETS.len(),
            bind!(&this, |this, label, row| label.set_text(format!("   {}", this.names.borrow()[row]))),
        );
        let delete = Command::new("Delete", bind(&this, Self::delete))
            .icon(Icon::trash())
            .shortcut(Key::Delete)
            .enabled_if(bind!(list, |list| !list.selection().is_empty()));
        list.add_command(&delete);
        list.on_row_menu(bind!(&this, |this, row| this.row_menu(row).separator().item(&delete)));
        this
    }

    fn row_menu(&self, row: usize) -> Menu {
        let (name, status) = (self.names.borrow()[row], &self.status);
        let ways =
            ["Mail", "Message", "Link"].map(|way| Command::new(way, status.say(format!("Shared {name} by {way}"))));
        Menu::new()
            .item(Command::new(format!("About {name}"), status.say(format!("{name} is a planet"))).icon(Icon::info()))
            .item(Command::new("Land on it", status.say("Landed")).enabled_if(move || name == "Earth"))
            .submenu("Share", Menu::new().items(ways))
    }

    fn delete(self: &Rc<Self>) {
        let (Some(row), Some(window)) = (self.list.selection().first(), self.list.window()) else { return };
        let name = self.names.borrow_mut().remove(row);
        self.list.remove_rows(row..row + 1).ok();
        self.status.report(format!("Deleted {name}"));
        Toast::new(format!("{name} was deleted")).button("Undo", bind!(self, |this| this.restore(name))).show(&window);
    }

    fn restore(&self, name: &'static str) {
        let place = |name: &str| PLANETS.iter().position(|each| *each == name);
        let row = self.names.borrow().partition_point(|each| place(each) < place(name));
        self.names.borrow_mut().insert(row, name);
        self.list.insert_rows(row..row + 1).ok();
        self.status.report(format!("Restored {name}"));
    }
}

fn buttons(status: &Status) -> Stack {
    let (brightness, automatic) = (Slider::new(0.0..=1.0), Checkbox::new("Adjust by itself"));
    brightness.set_accessibility_label("Brightness");
    brightness.set_value(0.7);
    automatic.on_change(status.tell(|on| format!("Automatic: {on}")));
    let popover = Popover::new(
        Stack::column().gap(10.0).with(Label::styled("Brightness", BOLD)).with(brightness).with(automatic),
    );
    let [display, actions, notify] = ["Display…", "Actions", "Notify"].map(Button::new);
    display.set_tooltip("Opens a popover");
    display.on_click(bind!(&display, |display| popover.show(display)));
    let menu = Menu::new().action("Duplicate", status.say("Duplicated")).action("Archive", status.say("Archived"));
    actions.set_icon(Some(Icon::more()));
    actions.on_click(bind!(&actions, |actions| _ = menu.open(Anchor::view(actions).gap(4.0))));
    notify.set_tooltip("Shows a toast, which goes away by itself");
    notify.on_click(bind!(&notify, |notify| _ = notify.window().map(|window| Toast::new("Nothing is new").show(&window))));
    Stack::row().gap(8.0).with(display).with(actions).with(notify)
}
