//! The window: its menus, and its pages.

use std::rc::Rc;

use rondo_ui::{
    App, Appearance, Command, Error, Key, Menu, MenuBar, Modifiers, ScrollView, SegmentedControl, Separator, Shortcut,
    Size, Sizing, Stack, View, Window, bind,
};

use super::basics::Basics;
use super::choices::choices;
use super::floating::Floating;
use super::parts::Status;
use super::touching::touching;
use super::writing::writing;

const SIZE: Size = Size::new(720.0, 640.0);
const PAGES: [&str; 5] = ["Basics", "Choices", "Layers", "Gestures", "Text"];

pub(crate) struct Form {
    pub(crate) window: Window,
    switcher: SegmentedControl,
    pages: [ScrollView; PAGES.len()],
    status_bar: Stack,
    basics: Rc<Basics>,
    _floating: Rc<Floating>,
}

impl Form {
    pub(crate) fn open(app: &App, print: impl Fn(&str) + 'static) -> Result<Rc<Self>, Error> {
        let (window, status) = (app.open_window("Controls", SIZE)?, Status::new(print));
        let (basics, floating) = (Basics::new(app, &window, &status), Floating::new(&status));
        let pages = [basics.page(), choices(app, &status), floating.page.clone(), touching(&status), writing(&status)];
        let status_bar =
            Stack::column().with(Separator::new()).with(Stack::row().padding((20.0, 8.0)).with(&status.label));
        let this = Rc::new(Self {
            window,
            switcher: SegmentedControl::new(PAGES),
            pages,
            status_bar,
            basics,
            _floating: floating,
        });
        this.switcher.set_accessibility_label("Page");
        this.switcher.on_change(bind(&this, Self::turn_to));
        this.turn_to(0);

        let header = Stack::row()
            .padding((16.0, 6.0))
            .with_sized(this.menus(app), Sizing::Rigid)
            .with_spacer()
            .with(&this.switcher);
        let body = View::new();
        this.pages.iter().for_each(|page| body.place(page, |bounds| bounds));
        let window = &this.window;
        window.set_content(
            Stack::column()
                .with(header)
                .with(Separator::new())
                .with_sized(body, Sizing::Grow(1.0))
                .with(&this.status_bar),
        );
        window.set_size_limits(Some(Size::new(480.0, 240.0)), None)?;
        window.on_file_dropped(status.tell(|path| format!("Dropped {path:?}")));
        Ok(this)
    }

    fn menus(self: &Rc<Self>, app: &App) -> MenuBar {
        let app = app.clone();
        let file = Menu::new()
            .item(Command::new("New Window", bind(&self.basics, Basics::open_note)).shortcut(Shortcut::command('n')))
            .item(Command::new("Rename…", bind(&self.basics, Basics::rename)).shortcut(Key::Function(2)))
            .separator()
            .item(Command::new("Quit", move || app.quit()).shortcut(Shortcut::command('q')));
        let pages = ('1'..).zip(PAGES).enumerate().map(|(index, (digit, title))| {
            Command::new(title, bind!(self, |this| this.turn_to(index)))
                .shortcut(Shortcut::command(digit))
                .chosen_if(bind!(self, |this| this.switcher.selected_index() == Some(index)))
        });
        let looks = [("Light", Appearance::Light), ("Dark", Appearance::Dark)].map(|(title, look)| {
            Command::new(title, bind!(&self.window, |window| window.set_appearance(Some(look))))
                .chosen_if(bind!(&self.window, |window| window.appearance() == look))
        });
        let status_bar = Command::new("Status Bar", bind!(&self.status_bar, |bar| bar.set_hidden(!bar.is_hidden())))
            .shortcut(Shortcut::new(Key::Character('b'), Modifiers::COMMAND | Modifiers::SHIFT))
            .checked_if(bind!(&self.status_bar, |bar| !bar.is_hidden()));
        let view =
            Menu::new().items(pages).separator().submenu("Appearance", Menu::new().items(looks)).item(status_bar);
        MenuBar::new().menu("File", file).menu("Edit", Menu::editing(&self.window)).menu("View", view)
    }

    fn turn_to(&self, index: usize) {
        self.switcher.set_selected_index(Some(index));
        self.pages.iter().enumerate().for_each(|(each, page)| page.set_hidden(each != index));
    }
}
