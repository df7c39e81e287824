//! Finding messages by their words, on a worker thread.

use std::sync::Arc;

use rondo_loop::{CallError, unblock};

use crate::message::Message;

/// A search that is dropped stops within this many messages.
const BATCH: usize = 5_000;

/// The result of a search. The default has no words, and finds everything.
#[derive(Default)]
pub(crate) struct Search {
    pub(crate) words: Arc<[String]>,
    hits: Vec<bool>,
}

impl Search {
    pub(crate) async fn run(query: &str, messages: Arc<Vec<Arc<Message>>>) -> Result<Self, CallError> {
        let mut search = Self { words: query.split_whitespace().map(str::to_lowercase).collect(), hits: Vec::new() };
        while !search.words.is_empty() && search.hits.len() < messages.len() {
            let (messages, words, start) = (messages.clone(), search.words.clone(), search.hits.len());
            let scan = move || messages[start..].iter().take(BATCH).map(|each| has_words(each, &words)).collect();
            search.hits.append(&mut unblock(scan).await?);
        }
        Ok(search)
    }

    /// A message that has arrived since the search began is looked at now.
    pub(crate) fn finds(&self, id: usize, message: &Message) -> bool {
        self.words.is_empty() || self.hits.get(id).copied().unwrap_or_else(|| has_words(message, &self.words))
    }
}

fn has_words(message: &Message, words: &[String]) -> bool {
    let text = format!("{}\n{}\n{}", message.people, message.subject, message.body).to_lowercase();
    words.iter().all(|word| text.contains(word))
}
