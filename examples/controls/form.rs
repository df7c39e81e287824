//! The window of controls, and what they do.

use std::rc::Rc;

use rondo_ui::{
    Alert, Align, App, Appearance, Button, ButtonStyle, Checkbox, Choice, CloseResponse, Color, Dialog, Error,
    FontFamily, Justify, Label, ProgressBar, ScrollAxes, ScrollView, Shortcut, Size, Sizing, Slider, Stack, Text,
    TextField, TextStyle, View, Window, bind,
};

const SIZE: Size = Size::new(620.0, 600.0);
const CAPTION_WIDTH: f64 = 84.0;
const QUIET: TextStyle = TextStyle::new().color(Color::SECONDARY_LABEL);
const BOLD: TextStyle = TextStyle::new().bold();

pub(crate) struct Form {
    app: App,
    pub(crate) window: Window,
    name: TextField,
    volume: Slider,
    level: ProgressBar,
    status: Label,
    print: Box<dyn Fn(&str)>,
}

impl Form {
    pub(crate) fn open(app: &App, print: impl Fn(&str) + 'static) -> Result<Rc<Self>, Error> {
        let this = Rc::new(Self {
            app: app.clone(),
            window: app.open_window("Controls", SIZE)?,
            name: TextField::new(),
            volume: Slider::new(0.0..=100.0),
            level: ProgressBar::new(),
            status: Label::styled("Tab moves between the controls. Try dropping a file here.", QUIET.size(12.0)),
            print: Box::new(print),
        });
        let sections = [this.inputs(), this.actions(), text_samples()];
        let page = ScrollView::new(
            sections.iter().fold(Stack::column().padding(20.0).gap(14.0), Stack::with),
            ScrollAxes::Vertical,
        );
        let status_bar = Stack::row().padding((20.0, 8.0)).with(&this.status);
        let rule = View::new();
        rule.set_background(Color::SEPARATOR);

        let window = &this.window;
        window.set_content(
            Stack::column().with_sized(page, Sizing::Grow(1.0)).with_sized(rule, Sizing::Fixed(1.0)).with(status_bar),
        );
        window.set_size_limits(Some(Size::new(480.0, 240.0)), None)?;
        window.on_shortcut(Shortcut::command('q'), bind!(&this, |this| this.app.quit()));
        window.on_shortcut(Shortcut::command('n'), bind(&this, Self::open_note));
        window.on_file_dropped(bind!(&this, |this, path| this.report(format!("Dropped {path:?}"))));
        window.on_close_request(bind(&this, Self::confirm_close));
        Ok(this)
    }

    fn inputs(self: &Rc<Self>) -> Stack {
        self.name.set_placeholder("Type, then press Enter");
        self.name.on_submit(bind!(self, |this, name| this.report(format!("Hello, {name}"))));
        self.volume.set_step(1.0);
        self.volume.set_value(40.0);
        self.volume.on_change(bind!(self, |this, _| this.show_level()));
        self.show_level();

        let (mute, busy, dark) = (Checkbox::new("Mute"), Checkbox::new("Busy"), Checkbox::new("Always dark"));
        mute.on_change(bind!(self, |this, muted| {
            this.volume.set_enabled(!muted);
            this.report(if muted { "Muted" } else { "Unmuted" });
        }));
        busy.on_change(bind!(self, |this, busy| if busy { this.level.set_indeterminate() } else { this.show_level() }));
        dark.on_change(bind!(&self.window, |window, dark| window.set_appearance(dark.then_some(Appearance::Dark))));
        section("Inputs")
            .with(captioned("Name", &self.name))
            .with(captioned("Volume", &self.volume))
            .with(captioned("Level", &self.level))
            .with(captioned("Options", Stack::row().gap(16.0).with(mute).with(busy).with(dark)))
    }

    fn actions(self: &Rc<Self>) -> Stack {
        let button = |title, style, action: fn(&Self)| {
            let button = Button::styled(title, style);
            button.on_click(bind(self, action));
            button
        };
        let rename = Button::styled("Rename…", ButtonStyle::Primary);
        rename.on_click(bind(self, Self::rename));
        let disabled = Button::new("Disabled");
        disabled.set_enabled(false);
        let buttons = Stack::row()
            .gap(8.0)
            .with(rename)
            .with(button("Copy name", ButtonStyle::Plain, Self::copy_name))
            .with(button("New window", ButtonStyle::Plain, Self::open_note))
            .with(disabled)
            .with_spacer()
            .with(button("Clear…", ButtonStyle::Destructive, Self::clear));
        section("Buttons and dialogs").with(buttons)
    }

    fn report(&self, news: impl AsRef<str>) {
        self.status.set_text(news.as_ref());
        (self.print)(news.as_ref());
    }

    fn show_level(&self) {
        self.level.set_progress(self.volume.value() / 100.0);
    }

    fn copy_name(&self) {
        self.report(
            self.app
                .clipboard()
                .set_text(&self.name.text())
                .map_or_else(|error| error.to_string(), |()| "Copied".into()),
        );
    }

    /// An alert in a nested run: this function waits, and the loop goes on.
    fn clear(&self) {
        let choices = [Choice::cancel("Keep", false), Choice::destructive("Clear", true)];
        let alert = Alert::new("Clear the name?").message("What you typed will be lost.").choices(choices);
        let clears = alert.run_modal(&self.window) == Ok(true);
        if clears {
            self.name.set_text("");
        }
        self.report(if clears { "Cleared" } else { "Kept" });
    }

    /// A dialog of our own views, awaited.
    async fn rename(&self) {
        let (title, cancel, done) =
            (TextField::new(), Button::new("Cancel"), Button::styled("Rename", ButtonStyle::Primary));
        title.set_accessibility_label("Title");
        title.set_text(&self.window.title());
        title.select_all();
        let buttons = Stack::row().gap(8.0).justify(Justify::End).with(&cancel).with(&done);
        let content = Stack::column()
            .gap(16.0)
            .with(Label::styled("Rename the window", BOLD.size(16.0)))
            .with(&title)
            .with(buttons);
        let dialog = Dialog::new(content).accessibility_label("Rename the window").width(320.0);
        let [on_cancel, on_done, on_enter] = [(); 3].map(|()| dialog.handle());
        cancel.on_click(move || on_cancel.dismiss());
        done.on_click(move || on_done.answer(()));
        title.on_submit(move |_| on_enter.answer(()));
        if dialog.show(&self.window).await.is_ok() {
            self.window.set_title(&title.text());
            self.report(format!("Renamed to {}", title.text()));
        }
    }

    fn open_note(&self) {
        let note = Label::new("The program ends when its last window closes.").wrapping();
        match self.app.open_window("Note", Size::new(280.0, 120.0)) {
            Ok(window) => window.set_content(Stack::column().padding(20.0).with(note)),
            Err(error) => self.report(error.to_string()),
        }
    }

    fn confirm_close(&self) -> CloseResponse {
        if self.name.text().is_empty() {
            return CloseResponse::Close;
        }
        let choices = [Choice::cancel("Stay", CloseResponse::KeepOpen), Choice::primary("Close", CloseResponse::Close)];
        let alert = Alert::new("Close this window?").message("The name is not saved anywhere.").choices(choices);
        alert.run_modal(&self.window).unwrap_or(CloseResponse::KeepOpen)
    }
}

fn text_samples() -> Stack {
    let styled = Text::from("Spans can be ")
        .span("bold", BOLD)
        .span(", ", TextStyle::new())
        .span("italic", TextStyle::new().italic())
        .span(", ", TextStyle::new())
        .span("underlined", TextStyle::new().underline().color(Color::ACCENT))
        .span(" or ", TextStyle::new())
        .span("monospaced", TextStyle::new().family(FontFamily::Monospace))
        .span(", and a label wraps to as many lines as its text needs.", TextStyle::new());
    section("Text")
        .with(Label::new(styled).wrapping())
        .with(Label::new("A label of one line ends in an ellipsis when there is no room for all that it has to say about itself, as here."))
        .with(Label::new("Ελληνικά · Русский · 日本語 · 中文 · 한국어 · 🎉 🦀 👩‍🚀"))
        .with(Label::new("שלום עולם · مرحبا بالعالم"))
}

fn section(title: &str) -> Stack {
    let section = Stack::column().padding(16.0).gap(12.0).with(Label::styled(title, BOLD.size(15.0)));
    section.set_background(Color::SECONDARY_BACKGROUND);
    section.set_corner_radius(10.0);
    section
}

fn captioned(caption: &str, control: impl AsRef<View>) -> Stack {
    control.as_ref().set_accessibility_label(caption);
    let row = Stack::row().align(Align::Center).with_sized(Label::styled(caption, QUIET), Sizing::Fixed(CAPTION_WIDTH));
    row.with_sized(control, Sizing::Grow(1.0))
}
