//! The page of fields, buttons and dialogs.

use std::rc::Rc;

use rondo_ui::{
    Alert, App, Appearance, Button, ButtonStyle, Checkbox, Choice, CloseResponse, Color, Dialog, FontFamily, Justify,
    Label, ProgressBar, ScrollView, Size, Slider, Stack, Text, TextField, TextStyle, Window, bind,
};

use super::parts::{BOLD, Status, captioned, page, section};

pub(crate) struct Basics {
    app: App,
    window: Window,
    name: TextField,
    volume: Slider,
    level: ProgressBar,
    status: Status,
}

impl Basics {
    pub(crate) fn new(app: &App, window: &Window, status: &Status) -> Rc<Self> {
        let this = Rc::new(Self {
            app: app.clone(),
            window: window.clone(),
            name: TextField::new(),
            volume: Slider::new(0.0..=100.0),
            level: ProgressBar::new(),
            status: status.clone(),
        });
        window.on_close_request(bind(&this, Self::confirm_close));
        this
    }

    pub(crate) fn page(self: &Rc<Self>) -> ScrollView {
        page([self.inputs(), self.actions(), text_samples()])
    }

    fn inputs(self: &Rc<Self>) -> Stack {
        self.name.set_placeholder("Type, then press Enter");
        self.name.on_submit(bind!(self, |this, name| this.status.report(format!("Hello, {name}"))));
        self.volume.set_step(1.0);
        self.volume.set_value(40.0);
        self.volume.on_change(bind!(self, |this, _| this.show_level()));
        self.show_level();

        let (mute, busy, dark) = (Checkbox::new("Mute"), Checkbox::new("Busy"), Checkbox::new("Always dark"));
        mute.on_change(bind!(self, |this, muted| {
            this.volume.set_enabled(!muted);
            this.status.report(if muted { "Muted" } else { "Unmuted" });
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

    fn show_level(&self) {
        self.level.set_progress(self.volume.value() / 100.0);
    }

    fn copy_name(&self) {
        self.status.report(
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
        self.status.report(if clears { "Cleared" } else { "Kept" });
    }

    /// A dialog of our own views, awaited.
    pub(crate) async fn rename(&self) {
        let (title, cancel, done) =
            (TextField::new(), Button::new("Cancel"), Button::styled("Rename", ButtonStyle::Primary));
        title.set_accessibility_label("Title");
        title.set_text(&self.window.title());
        title.select_all();
        let buttons = Stack::row().gap(8.0).justify(Justify::End).with(&cancel).with(&done);
        let content = Stack::column()
            .gap(16.0)
            .with(Label::styled("Rename the window", BOLD.relative_size(1.15)))
            .with(&title)
            .with(buttons);
        let dialog = Dialog::new(content).accessibility_label("Rename the window").width(320.0);
        let [on_cancel, on_done, on_enter] = [(); 3].map(|()| dialog.handle());
        cancel.on_click(move || on_cancel.dismiss());
        done.on_click(move || on_done.answer(()));
        title.on_submit(move |_| on_enter.answer(()));
        if dialog.show(&self.window).await.is_ok() {
            self.window.set_title(&title.text());
            self.status.report(format!("Renamed to {}", title.text()));
        }
    }

    pub(crate) fn open_note(&self) {
        let note = Label::new("The program ends when its last window closes.").wrapping();
        match self.app.open_window("Note", Size::new(280.0, 120.0)) {
            Ok(window) => window.set_content(Stack::column().padding(20.0).with(note)),
            Err(error) => self.status.report(error.to_string()),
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
