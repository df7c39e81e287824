//! The keys of an X server's settings manager, as Xfce, MATE and xsettingsd publish them.

use std::error::Error;

use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{Atom, ChangeWindowAttributesAux, ConnectionExt, EventMask};

use super::keys::{Keys, Setting, XSETTINGS};
use super::reports::Reporter;

/// In units of four bytes. A real manager publishes two kilobytes or so.
const MAX_LENGTH: u32 = 1 << 16;

/// Reports the keys, and then each change, also of a manager that starts later or again.
pub(super) fn watch(reporter: &Reporter) -> Result<(), Box<dyn Error>> {
    let (server, screen) = x11rb::connect(None)?;
    let selection = server.intern_atom(false, format!("_XSETTINGS_S{screen}").as_bytes())?;
    let property = server.intern_atom(false, b"_XSETTINGS_SETTINGS")?;
    // A new manager says so to those who watch the root in this way.
    let arrivals = ChangeWindowAttributesAux::new().event_mask(EventMask::STRUCTURE_NOTIFY);
    server.change_window_attributes(server.setup().roots[screen].root, &arrivals)?;
    let (selection, property) = (selection.reply()?.atom, property.reply()?.atom);
    loop {
        let found = match read(&server, selection, property) {
            Ok(bytes) => parse(&bytes),
            // The manager has just gone.
            Err(ReplyError::X11Error(_)) => None,
            Err(error) => return Err(error.into()),
        };
        if reporter.report(|keys| found.into_iter().for_each(|found| *keys = found)).is_break() {
            return Ok(());
        }
        while !match server.wait_for_event()? {
            Event::ClientMessage(message) => message.data.as_data32()[1] == selection,
            Event::PropertyNotify(change) => change.atom == property,
            _ => false,
        } {}
    }
}

/// Empty if there is no manager.
fn read(server: &impl Connection, selection: Atom, property: Atom) -> Result<Vec<u8>, ReplyError> {
    let manager = server.get_selection_owner(selection)?.reply()?.owner;
    if manager == x11rb::NONE {
        return Ok(Vec::new());
    }
    server
        .change_window_attributes(manager, &ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE))?;
    Ok(server.get_property(false, manager, property, property, 0, MAX_LENGTH)?.reply()?.value)
}

/// `None` if it is cut short or malformed.
fn parse(bytes: &[u8]) -> Option<Keys> {
    let (mut fields, mut keys) =
        (Fields { is_big_endian: *bytes.first()? != 0, rest: bytes.get(8..)? }, Keys::default());
    for _ in 0..fields.number(4)? {
        let (kind, _padding, name_length) = (fields.number(1)?, fields.number(1)?, fields.number(2)?);
        let (name, _serial) = (fields.text(name_length)?, fields.number(4)?);
        let value = match kind {
            0 => Some(Setting::Number(fields.number(4)?.cast_signed().into())),
            1 => fields.number(4).and_then(|length| fields.text(length)).map(|text| Some(Setting::Text(text)))?,
            2 => fields.rest.split_off(..8).map(|_color| None)?,
            _ => return None,
        };
        keys.set(XSETTINGS, &name, value);
    }
    Some(keys)
}

struct Fields<'a> {
    is_big_endian: bool,
    rest: &'a [u8],
}

impl Fields<'_> {
    fn number(&mut self, length: usize) -> Option<u32> {
        let (bytes, append) =
            (self.rest.split_off(..length)?.iter(), |all: u32, byte: &u8| all << 8 | u32::from(*byte));
        Some(if self.is_big_endian { bytes.fold(0, append) } else { bytes.rfold(0, append) })
    }

    fn text(&mut self, length: u32) -> Option<String> {
        let padded = self.rest.split_off(..length.checked_next_multiple_of(4)? as usize)?;
        Some(String::from_utf8_lossy(&padded[..length as usize]).into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LITTLE: &[u8] = b"\0\0\0\0\x07\0\0\0\x03\0\0\0\
        \x02\0\x01\0C\0\0\0\0\0\0\0rrggbbaa\
        \0\0\x07\0Xft/DPI\0\0\0\0\0\xff\xff\xff\xff\
        \x01\0\x0c\0Gtk/FontName\0\0\0\0\x06\0\0\0Sans 9\0\0";
    const BIG: &[u8] = b"\x01\0\0\0\0\0\0\x07\0\0\0\x01\0\0\0\x07Xft/DPI\0\0\0\0\0\0\x01\x80\0";

    #[test]
    fn both_byte_orders_are_read() {
        let mut expected = Keys::default();
        expected.set(XSETTINGS, "Xft/DPI", Some(Setting::Number(98304.0)));
        assert_eq!(parse(BIG).as_ref(), Some(&expected));
        expected.set(XSETTINGS, "Xft/DPI", Some(Setting::Number(-1.0)));
        expected.set(XSETTINGS, "Gtk/FontName", Some(Setting::Text("Sans 9".into())));
        assert_eq!(parse(LITTLE), Some(expected));
    }

    #[test]
    fn what_is_cut_short_is_refused() {
        assert!((0..LITTLE.len()).all(|length| parse(&LITTLE[..length]).is_none()));
    }
}
