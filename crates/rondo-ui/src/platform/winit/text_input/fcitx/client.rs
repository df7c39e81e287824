//! The calls and signals of fcitx's D-Bus interface.

use futures_lite::{StreamExt, future};
use zbus::export::serde::Serialize;
use zbus::message::Type;
use zbus::zvariant::{DynamicType, OwnedObjectPath};
use zbus::{Connection, Message, MessageStream};

use super::keysyms::{Stroke, key_event};
use crate::event::ImeEvent;
use crate::platform::Input;
use crate::platform::winit::bus;

const SERVICE: &str = "org.freedesktop.portal.Fcitx";
const CONTEXT: &str = "org.fcitx.Fcitx.InputContext1";
/// We show what is being composed, and take its formatting.
const CAPABILITIES: u64 = 1 << 1 | 1 << 4;
/// The format of the clause that is being converted.
const HIGHLIGHT: i32 = 1 << 4;
const NO_COMPOSITION: ImeEvent = ImeEvent::Compose { text: String::new(), cursor: None };

/// The caret's x, y, width and height, in pixels of the screen.
pub(super) type Caret = (i32, i32, i32, i32);

/// An input context, which ends with its connection.
pub(super) struct Client {
    bus: Connection,
    messages: MessageStream,
    /// The unique name of the fcitx that made it.
    owner: String,
    path: OwnedObjectPath,
    caret: Option<Caret>,
    composition: ImeEvent,
    /// Text and keys that have not been taken. `None` if not even the composition has changed.
    pending: Option<Vec<Input>>,
}

impl Client {
    /// Fails unless fcitx is running. It is never started.
    pub(super) async fn connect() -> zbus::Result<Self> {
        let (bus, daemon) = (bus::session().await?, Some("org.freedesktop.DBus"));
        let owner = bus.call_method(daemon, "/org/freedesktop/DBus", daemon, "GetNameOwner", &SERVICE).await?;
        let owner: String = owner.body().deserialize()?;
        let program = std::env::current_exe().unwrap_or_default();
        let program = program.file_name().unwrap_or_default().to_string_lossy();
        let about = vec![("program", &*program), ("display", "x11:")];
        let (path, interface) = ("/org/freedesktop/portal/inputmethod", "org.fcitx.Fcitx.InputMethod1");
        let reply = bus.call_method(Some(&*owner), path, Some(interface), "CreateInputContext", &about).await?;
        let (path, _): (OwnedObjectPath, Vec<u8>) = reply.body().deserialize()?;
        let messages = MessageStream::from(&bus);
        let mut client = Self { bus, messages, owner, path, caret: None, composition: NO_COMPOSITION, pending: None };
        client.call("SetCapability", &CAPABILITIES).await?;
        Ok(client)
    }

    /// Gives the context the focus with the caret here, or takes the focus away.
    pub(super) async fn set_caret(&mut self, caret: Option<Caret>) -> zbus::Result<()> {
        let old = std::mem::replace(&mut self.caret, caret);
        if let Some(caret) = caret.filter(|_| caret != old) {
            self.call("SetCursorRect", &caret).await?;
        }
        if caret.is_some() != old.is_some() {
            self.call(if caret.is_some() { "FocusIn" } else { "FocusOut" }, &()).await?;
            self.forget();
        }
        Ok(())
    }

    pub(super) async fn reset(&mut self) -> zbus::Result<()> {
        self.call("Reset", &()).await?;
        self.forget();
        Ok(())
    }

    /// Returns whether fcitx has used the key.
    pub(super) async fn offer(&mut self, Stroke { symbol, code, state, is_release }: Stroke) -> zbus::Result<bool> {
        self.call("ProcessKeyEvent", &(symbol, code, state, is_release, 0_u32)).await?.body().deserialize()
    }

    /// Waits for input that no call has caused, such as a click on a candidate.
    pub(super) async fn listen(&mut self) {
        while self.pending.is_none() {
            match self.messages.next().await {
                Some(Ok(message)) => self.handle_signal(&message),
                _ => future::pending().await,
            }
        }
    }

    /// The composition comes last, since for fcitx a commit does not end it.
    pub(super) fn take_input(&mut self) -> Vec<Input> {
        let Some(mut pending) = self.pending.take() else { return Vec::new() };
        if !pending.is_empty() {
            pending.insert(0, Input::Ime(NO_COMPOSITION));
        }
        pending.push(Input::Ime(self.composition.clone()));
        pending
    }

    fn forget(&mut self) {
        (self.composition, self.pending) = (NO_COMPOSITION, None);
    }

    /// Also handles the signals that arrive before the reply. Left unread, they could fill the stream and block it.
    async fn call(&mut self, method: &str, body: &(impl Serialize + DynamicType)) -> zbus::Result<Message> {
        let call = Message::method_call(&self.path, method)?.destination(&*self.owner)?.interface(CONTEXT)?;
        let call = call.build(body)?;
        self.bus.send(&call).await?;
        while let Some(message) = self.messages.try_next().await? {
            if message.header().reply_serial() == Some(call.primary_header().serial_num()) {
                return if message.message_type() == Type::Error { Err(message.into()) } else { Ok(message) };
            }
            self.handle_signal(&message);
        }
        Err(zbus::Error::Failure("the session bus has gone".into()))
    }

    fn handle_signal(&mut self, message: &Message) {
        let (header, body) = (message.header(), message.body());
        let is_from_owner = header.sender().is_some_and(|sender| sender.as_str() == self.owner);
        if !is_from_owner || header.path() != Some(&*self.path) {
            return;
        }
        let input = match header.member().map(|member| member.as_str()) {
            Some("CommitString") => body.deserialize().map(|text| Some(Input::Ime(ImeEvent::Commit(text)))),
            Some("ForwardKey") => body.deserialize().map(|(symbol, state, is_release): (u32, u32, bool)| {
                Some(if is_release { Input::KeyUp } else { Input::KeyDown }(key_event(symbol, state)))
            }),
            Some("UpdateFormattedPreedit") => body.deserialize().map(|(pieces, cursor)| {
                self.composition = composition(pieces, cursor);
                None
            }),
            _ => return,
        };
        match input {
            Ok(input) => self.pending.get_or_insert_default().extend(input),
            Err(error) => log::debug!("fcitx said something unknown: {error}"),
        }
    }
}

fn composition(pieces: Vec<(String, i32)>, cursor: i32) -> ImeEvent {
    let (mut text, mut clause) = (String::new(), None);
    for (piece, format) in pieces {
        if format & HIGHLIGHT != 0 && !piece.is_empty() {
            clause = Some((clause.map_or(text.len(), |(start, _)| start), text.len() + piece.len()));
        }
        text += &piece;
    }
    ImeEvent::Compose { text, cursor: clause.or(usize::try_from(cursor).ok().map(|byte| (byte, byte))) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_highlighted_pieces_are_the_active_clause() {
        let cursor = |formats: [i32; 3], cursor| match composition(
            ["今日", "は", "晴れ"].map(String::from).into_iter().zip(formats).collect(),
            cursor,
        ) {
            ImeEvent::Compose { text, cursor } if text == "今日は晴れ" => cursor,
            other => panic!("{other:?}"),
        };
        assert_eq!(cursor([8, 16, 24], 0), Some((6, 15)));
        assert_eq!(cursor([8, 8, 8], 9), Some((9, 9)));
        assert_eq!(cursor([0, 0, 0], -1), None);
    }
}
