//! The app under a user's hands, with no display. The harness plays the user, and a channel plays the mail server.

use std::rc::Rc;
use std::time::Duration;

use jiff::ZonedDateTime;
use rondo_loop::{RunLoop, Sender, sleep};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Appearance, Color, Key, Modifiers, Point, PointerButton, ScrollDelta, ScrollPhase};

use crate::mail::Mail;
use crate::message::Message;
use crate::store::MessageId;
use crate::{MESSAGE_COUNT, samples, window};

struct Session {
    mail: Rc<Mail>,
    window: TestWindow,
    server: Sender<Message>,
    harness: Harness,
}

impl Session {
    fn start(message_count: usize) -> Self {
        let (harness, (server, incoming)) = (Harness::new(), rondo_loop::channel());
        let mail = window::open(harness.app(), samples::store(message_count), incoming).unwrap();
        let session = Self { window: harness.window(&mail.window), mail, server, harness };
        session.wait();
        session
    }

    /// The virtual clock stands still while a worker is busy, so this also waits for a search.
    fn wait(&self) {
        self.harness.advance(Duration::from_millis(500));
        self.harness.settle();
    }

    fn click(&self, window: &TestWindow, labels: &[&str]) {
        for label in labels {
            let view = window.find_all(label).pop().unwrap_or_else(|| panic!("no {label} in {:?}", window.labels()));
            window.click(view.frame_in_window().center());
            self.wait();
        }
    }

    /// The question about a draft blocks the app, so a task gives the answers, one each 100 ms after `ask`.
    fn answer(&self, answers: &[(&TestWindow, &'static str)], ask: impl FnOnce()) {
        let answers: Vec<_> = answers.iter().map(|&(draft, label)| (self.harness.window(draft), label)).collect();
        let user = RunLoop::current().spawn(async move {
            for (draft, label) in answers {
                sleep(Duration::from_millis(100)).await;
                draft.click_on(label);
            }
        });
        ask();
        self.wait();
        assert!(user.is_finished());
    }

    fn open_mailbox(&self, row: usize) {
        let sidebar = &self.mail.sidebar;
        self.window.click(sidebar.frame_in_window().origin() + sidebar.rect_for_row(row).unwrap().center());
        self.wait();
    }

    fn press(&self, key: Key) {
        self.window.key(key);
        self.wait();
    }

    fn shortcut(&self, character: char) {
        self.window.key_with(Key::Character(character), Modifiers::COMMAND);
        self.wait();
    }

    fn search(&self, query: &str) {
        self.shortcut('f');
        self.shortcut('a');
        self.window.type_text(query);
        self.press(Key::Enter);
    }

    /// Another thread sends the messages with these numbers.
    fn receive(&self, numbers: std::ops::Range<usize>) {
        let server = self.server.clone();
        let send = move || {
            numbers.for_each(|number| assert!(server.send(samples::message(number, ZonedDateTime::now())).is_ok()))
        };
        std::thread::spawn(send).join().unwrap();
    }

    fn rows(&self) -> Vec<MessageId> {
        self.mail.store.borrow().rows.clone()
    }

    fn middle_of(&self, row: usize) -> Point {
        self.mail.list.rows.frame_in_window().origin() + self.mail.list.rows.rect_for_row(row).unwrap().center()
    }

    fn newest_window(&self) -> TestWindow {
        self.harness.window(self.harness.app().windows().last().unwrap())
    }

    #[track_caller]
    fn assert_shows(&self, label: &str) {
        assert!(!self.window.find_all(label).is_empty(), "no {label} in {:?}", self.window.labels());
    }
}

#[test]
fn mail_arrives_during_a_scroll_and_moves_neither_the_rows_nor_the_selection() {
    let it = Session::start(MESSAGE_COUNT);
    it.assert_shows("90,000 messages");
    it.window.move_pointer(it.middle_of(3));
    it.window.scroll(ScrollDelta::Pixels(Point::new(0.0, 2000.0)), ScrollPhase::Moved);
    it.harness.advance(Duration::from_millis(20));
    let row = it.mail.list.rows.visible_rows().start + 2;
    let (id, place, selected) = (it.rows()[row], it.middle_of(row), it.mail.selected());
    assert!(row > 10 && it.mail.list.rows.is_tracking());

    it.receive(0..3);
    it.harness.advance(Duration::from_millis(20));
    assert!(it.mail.list.rows.is_tracking());
    assert_eq!((it.rows()[row + 3], it.middle_of(row + 3), it.mail.selected()), (id, place, selected));
    it.assert_shows("90,003 messages");
}

#[test]
fn reading_a_message_lowers_the_unread_count_and_marking_it_raises_it() {
    let it = Session::start(1);
    it.receive(1..3);
    it.wait();
    it.assert_shows("2 unread");
    it.press(Key::Up);
    it.assert_shows("1 unread");
    it.assert_shows("Книжный клуб <books@example.org>");
    it.shortcut('u');
    it.assert_shows("2 unread");
}

#[test]
fn typing_does_not_wait_for_the_search_and_only_the_last_text_counts() {
    let it = Session::start(MESSAGE_COUNT);
    it.shortcut('f');
    it.window.type_text("ВСТРЕЧА mail/9998");
    let is_typed = || it.mail.list.search.text() == "ВСТРЕЧА mail/9998";
    assert!(it.harness.run_until(is_typed, Duration::from_secs(1)));
    assert_eq!(it.rows().len(), 90_000);
    it.wait();
    it.assert_shows("2 messages found");

    it.window.type_text("x");
    it.wait();
    it.assert_shows("No Results");
    it.assert_shows("No Message Selected");
    it.click(&it.window, &["Clear"]);
    it.assert_shows("90,000 messages");
}

#[test]
fn many_rows_deleted_during_a_search_come_back_after_new_mail_and_another_search() {
    let it = Session::start(1_000);
    let before = it.rows();
    it.search("火曜日");
    let found = it.rows();
    it.shortcut('a');
    it.assert_shows(&format!("{} messages selected", found.len()));
    it.press(Key::Delete);
    it.assert_shows(&format!("{} messages deleted", found.len()));
    it.assert_shows("No Results");

    it.receive(0..13);
    it.wait();
    assert_eq!(it.rows(), [1_003], "one of the new messages matches");
    it.click(&it.window, &["Clear", "Undo"]);
    assert_eq!((&it.rows()[13..], it.mail.selected()), (&before[..], found));
}

#[test]
fn deleting_goes_on_to_the_next_message_and_the_menu_undoes_and_redoes_each_step() {
    let it = Session::start(5);
    it.press(Key::Delete);
    assert_eq!((it.rows(), it.mail.selected()), (vec![3, 2, 1, 0], vec![3]));
    it.window.click_with(it.middle_of(3), PointerButton::Secondary);
    it.wait();
    it.click(&it.window, &["Archive"]);
    assert_eq!((it.rows(), it.mail.selected()), (vec![3, 2, 1], vec![1]));

    it.click(&it.window, &["Edit", "Undo Archive"]);
    it.shortcut('z');
    assert_eq!((it.rows(), it.mail.selected()), (vec![4, 3, 2, 1, 0], vec![4]));
    it.click(&it.window, &["Edit", "Redo Delete"]);
    it.open_mailbox(3);
    assert!(it.rows() == [4] && !it.window.find("Delete").is_enabled());
    it.window.click(it.middle_of(0));
    it.press(Key::Delete);
    it.assert_shows("No Messages");
    it.shortcut('z');
    assert_eq!(it.rows(), [4]);
}

#[test]
fn the_reader_has_a_picture_text_to_copy_and_a_link_to_follow() {
    let it = Session::start(1);
    it.click(&it.window, &["Message text"]);
    it.shortcut('a');
    it.shortcut('c');
    let copied = it.harness.app().clipboard().text().unwrap();
    assert!(copied.starts_with("Hi! We reached the top just before sunset,"), "{copied}");
    let sky = it.window.find("Message text").frame_in_window().origin() + Point::new(100.0, 250.0);
    assert_ne!(it.window.screenshot().pixel(sky.x as u32, sky.y as u32), Color::BACKGROUND.to_pixel(Appearance::Light));

    it.press(Key::Tab);
    it.press(Key::Enter);
    assert_eq!(it.harness.take_opened_urls(), ["https://example.com/mail/0"]);
}

#[test]
fn addresses_are_completed_by_key_and_by_click_and_the_message_goes_to_sent() {
    let it = Session::start(5);
    it.shortcut('n');
    let draft = it.newest_window();
    draft.type_text("nobody");
    it.click(&draft, &["Send", "OK"]);
    draft.key_with(Key::Character('a'), Modifiers::COMMAND);
    draft.type_text("клуб\nlun");
    it.wait();
    it.click(&draft, &["Lunch Group <lunch@example.net>"]);
    assert!(draft.find("To").has_focus());
    draft.type_text("\tLunch\tAt one?");
    draft.key_with(Key::Enter, Modifiers::COMMAND);
    it.wait();
    assert!(!draft.is_open());

    it.open_mailbox(1);
    it.window.click(it.middle_of(0));
    it.wait();
    it.assert_shows("To: Книжный клуб <books@example.org>, Lunch Group <lunch@example.net>");
    it.assert_shows("At one?");
}

#[test]
fn only_a_draft_that_was_changed_asks_before_it_closes_and_nothing_leaks() {
    let it = Session::start(5);
    it.shortcut('r');
    it.newest_window().request_close();
    it.wait();
    assert_eq!(it.harness.app().windows().len(), 1);

    it.shortcut('r');
    let draft = it.newest_window();
    draft.type_text("Lovely!");
    it.answer(&[(&draft, "Keep Writing")], || draft.request_close());
    it.click(&draft, &["Send"]);
    let reply = it.mail.store.borrow().messages[5].clone();
    assert_eq!(
        (&*reply.people, &*reply.subject),
        ("Hiking Club <hiking@example.com>", "Re: Photos from the ridge walk 🏔️")
    );
    assert!(reply.body.starts_with("Lovely!\n\n> Hi!"));

    it.shortcut('n');
    let draft = it.newest_window();
    draft.type_text("\tUnfinished");
    it.wait();
    it.answer(&[(&draft, "Discard")], || it.shortcut('q'));
    assert!(it.harness.app().windows().is_empty());
    drop((it.mail, it.window, draft));
    it.harness.settle();
    assert_eq!(it.harness.leaked_views(), []);
}

#[test]
fn preferences_restyle_every_window_also_one_that_opens_later() {
    let it = Session::start(5);
    let accent = it.window.theme().color(Color::ACCENT);
    it.shortcut(',');
    it.click(&it.window, &["Dark", "Green"]);
    it.press(Key::Escape);
    it.shortcut('n');
    for window in [&it.window, &it.newest_window()] {
        assert_eq!(window.appearance(), Appearance::Dark);
        assert_ne!(window.theme().color(Color::ACCENT), accent);
    }
}

#[test]
fn the_arrow_keys_stay_with_the_list_after_deleting_from_the_toolbar_or_the_reader() {
    let it = Session::start(5);
    it.click(&it.window, &["Delete"]);
    it.press(Key::Down);
    assert_eq!(it.mail.selected(), [2]);
    it.click(&it.window, &["Message text"]);
    it.press(Key::Delete);
    it.press(Key::Down);
    assert_eq!((it.rows(), it.mail.selected()), (vec![3, 1, 0], vec![0]));
}

#[test]
fn the_main_window_stays_open_for_as_long_as_a_draft_is_kept() {
    let it = Session::start(5);
    let [first, second, third] = [(); 3].map(|()| {
        it.shortcut('r');
        it.newest_window().type_text("Lovely!");
        it.wait();
        it.newest_window()
    });
    let are_open = || [&it.window, &first, &second, &third].map(|window| window.is_open());
    it.answer(&[(&first, "Keep Writing")], || it.shortcut('q'));
    assert_eq!(are_open(), [true; 4]);
    it.answer(&[(&first, "Discard"), (&second, "Keep Writing")], || it.window.request_close());
    assert_eq!(are_open(), [true, false, true, true]);

    it.click(&second, &["Send"]);
    it.assert_shows("Your message is in Sent");
    it.answer(&[(&third, "Discard")], || it.window.request_close());
    assert_eq!(are_open(), [false; 4]);
}

#[test]
fn an_unread_message_that_was_deleted_comes_back_unread() {
    let it = Session::start(1);
    it.shortcut('u');
    it.press(Key::Delete);
    it.shortcut('z');
    assert_eq!(it.mail.selected(), [0]);
    it.assert_shows("1 unread");
    it.assert_shows("Message text");
}
