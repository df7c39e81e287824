//! A window in which to write one message.

use std::rc::Rc;

use rondo_ui::{
    Alert, App, Button, ButtonStyle, Choice, CloseResponse, Completions, Error, Icon, Key, Label, Modifiers, Separator,
    Shortcut, Size, Sizing, Stack, TextField, TextView, Window, bind,
};

use crate::message::Message;
use crate::samples::TOPICS;

pub(crate) struct Compose {
    window: Window,
    to: TextField,
    subject: TextField,
    body: TextView,
    deliver: Box<dyn Fn(Message)>,
}

impl Compose {
    pub(crate) fn open(app: &App, original: Option<&Message>, send: impl Fn(Message) + 'static) -> Result<(), Error> {
        let window = app.open_window(original.map_or("New Message", |_| "Reply"), Size::new(620.0, 480.0))?;
        let (to, subject, body) = (TextField::new(), TextField::new(), TextView::new());
        let this = Rc::new(Self { window: window.clone(), to, subject, body, deliver: Box::new(send) });
        this.build();
        original.inspect(|original| this.quote(original));
        let untouched = this.contents();
        // This handler owns the controller, which therefore lives exactly as long as its window is open.
        window.on_close_request(move || {
            let may_close = this.contents() == untouched || this.may_discard();
            if may_close { CloseResponse::Close } else { CloseResponse::KeepOpen }
        });
        Ok(())
    }

    fn build(self: &Rc<Self>) {
        self.to.set_completions(Completions::new(suggest_people).separated_by(',').highlighting_first());
        self.body.set_placeholder("Write your message");
        self.body.set_bordered(false);
        self.body.set_insets((22.0, 14.0));
        let send = Button::styled("Send", ButtonStyle::Primary).with_icon(Icon::send());
        send.on_click(bind(self, Self::send));
        self.window.on_shortcut(Shortcut::new(Key::Enter, Modifiers::COMMAND), bind(self, Self::send));
        self.window.on_shortcut(Shortcut::command('w'), bind(&self.window, Window::request_close));

        let fields = Stack::column().padding((22.0, 12.0)).gap(8.0);
        let fields = fields.with(labelled("To", &self.to)).with(labelled("Subject", &self.subject));
        let page = Stack::column().with(fields).with(Separator::new()).with_sized(&self.body, Sizing::Grow(1.0));
        let footer = Stack::row().padding((22.0, 12.0)).with_spacer().with(send);
        self.window.set_content(page.with(Separator::new()).with(footer));
        self.to.focus();
    }

    fn quote(&self, original: &Message) {
        self.to.set_text(&original.people);
        self.subject.set_text(&format!("Re: {}", original.subject.trim_start_matches("Re: ")));
        self.body.set_text(format!("\n\n> {}", original.body.replace('\n', "\n> ")));
        self.body.set_selection(0..0);
        self.body.focus();
    }

    fn contents(&self) -> [String; 3] {
        [self.to.text().trim_matches([',', ' ']).into(), self.subject.text(), self.body.text()]
    }

    async fn send(&self) {
        let [people, subject, body] = self.contents();
        if people.split(',').all(|person| person.contains('@')) {
            let subject = if subject.trim().is_empty() { "No Subject".into() } else { subject };
            let date = jiff::ZonedDateTime::now();
            (self.deliver)(Message { people, is_outgoing: true, date, subject, body, picture: None });
            return self.window.close();
        }
        Alert::new("Each recipient needs an address").show(&self.window).await.ok();
        self.to.focus();
    }

    /// Blocks until the user answers, so that Quit can go on to the next window or stop.
    fn may_discard(&self) -> bool {
        let choices = [Choice::cancel("Keep Writing", false), Choice::destructive("Discard", true)];
        Alert::new("Discard this draft?").choices(choices).run_modal(&self.window).unwrap_or(false)
    }
}

fn labelled(name: &str, field: &TextField) -> Stack {
    field.set_accessibility_label(name);
    Stack::row().with_sized(Label::new(format!("{name}:")), Sizing::Fixed(72.0)).with_sized(field, Sizing::Grow(1.0))
}

fn suggest_people(typed: &str) -> Vec<String> {
    let typed = format!(" {}", typed.to_lowercase());
    let starts_a_word = |person: &String| format!(" {person}").replace('<', "").to_lowercase().contains(&typed);
    TOPICS.iter().map(|topic| topic.people.clone()).filter(starts_a_word).collect()
}
