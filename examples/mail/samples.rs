//! Generated mail. The senders and the topics in `samples.txt` are made up, and repeat with other dates and numbers.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use jiff::ZonedDateTime;
use rondo_ui::{Bitmap, InlineImage, PixelSize, Size};

use crate::message::{Mailbox, Message};
use crate::store::Store;

/// Each topic is a line of `sender | subject`, perhaps with `| picture`, and then a line of text.
pub(crate) static TOPICS: LazyLock<Vec<Message>> = LazyLock::new(|| {
    let (lines, landscape) = (Vec::from_iter(include_str!("samples.txt").lines()), landscape());
    let topic = |&[heading, body]: &[&str; 2]| {
        let fields: Vec<_> = heading.split(" | ").collect();
        let (people, subject, picture) = (fields[0].into(), fields[1].into(), fields.get(2).map(|_| landscape.clone()));
        Message { people, is_outgoing: false, date: ZonedDateTime::now(), subject, body: body.into(), picture }
    };
    lines.as_chunks().0.iter().map(topic).collect()
});

pub(crate) fn message(number: usize, date: ZonedDateTime) -> Message {
    let topic = &TOPICS[number % TOPICS.len()];
    let footer = format!("> This is generated message {number}: https://example.com/mail/{number}");
    Message { date, body: format!("{}\n\n{}\n\n{footer}", topic.body, topic.person().0), ..topic.clone() }
}

/// `count` messages that reach back some years. Most are in the inbox, and some of the recent ones are unread.
pub(crate) fn store(count: usize) -> Store {
    let (mut store, now, mut random) = (Store::default(), ZonedDateTime::now(), fastrand::Rng::with_seed(7));
    for age in (0..count).rev() {
        let date = &now - Duration::from_mins(47 * age as u64 + random.u64(..40));
        let id = store.add(message(age, date), if age % 10 == 9 { Mailbox::Archive } else { Mailbox::Inbox });
        store.states[id].is_unread = age < 120 && random.u8(..3) == 0;
    }
    store
}

/// Starts a thread that delivers a message every few seconds, until the receiver is dropped.
pub(crate) fn keep_arriving(first_number: usize) -> rondo_loop::Receiver<Message> {
    let (sender, receiver) = rondo_loop::channel();
    let deliver = move |number| {
        std::thread::sleep(Duration::from_secs(8));
        sender.send(message(number, ZonedDateTime::now())).ok()
    };
    std::thread::spawn(move || (first_number..).try_for_each(deliver));
    receiver
}

/// Four ridges under an evening sky.
fn landscape() -> InlineImage {
    let mix = |under: [f32; 3], over: [f32; 3], cover: f32| {
        [0, 1, 2].map(|channel| under[channel] + (over[channel] - under[channel]) * cover.clamp(0.0, 1.0))
    };
    let pixel = |x: f32, y: f32| {
        let mut color = mix([84.0, 104.0, 184.0], [255.0, 190.0, 140.0], y / 220.0);
        for ridge in [0.0, 1.0, 2.0, 3.0] {
            let top = 190.0 + 58.0 * ridge + 30.0 * (x / 130.0 + 2.4 * ridge).sin() + 9.0 * (x / 47.0 - ridge).sin();
            color = mix(color, mix([168.0, 122.0, 152.0], [30.0, 34.0, 72.0], ridge / 3.0), y - top);
        }
        u32::from_be_bytes([255, color[0] as u8, color[1] as u8, color[2] as u8])
    };
    let pixels = (0..440).flat_map(|y| (0..960).map(move |x| pixel(x as f32, y as f32))).collect();
    InlineImage::new(Arc::new(Bitmap::new(PixelSize::new(960, 440), pixels)), Size::new(480.0, 220.0), "Hills at dusk")
}
