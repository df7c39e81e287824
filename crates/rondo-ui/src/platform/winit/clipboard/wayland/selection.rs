//! Following the seats' focus and selections, and copying and pasting through the seat that was used last.

use std::os::fd::AsFd;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use wayland_client::protocol::wl_callback::WlCallback;
use wayland_client::protocol::wl_data_device::{self, WlDataDevice};
use wayland_client::protocol::wl_data_device_manager::WlDataDeviceManager;
use wayland_client::protocol::wl_data_offer::{self, WlDataOffer};
use wayland_client::protocol::wl_data_source::{self, WlDataSource};
use wayland_client::protocol::wl_keyboard::{self, WlKeyboard};
use wayland_client::protocol::wl_pointer::{self, WlPointer};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::{self, Capability, WlSeat};
use wayland_client::{Connection, Dispatch, Proxy, QueueHandle, WEnum, delegate_noop, event_created_child};

use super::super::{READ, WRITE};
use super::pipes;
use crate::error::Error;
use crate::platform::transfer::{Feed, utf8};

/// Best first.
const TEXT_TYPES: [&str; 3] = ["text/plain;charset=utf-8", X11_TYPE, "text/plain"];
const X11_TYPE: &str = "UTF8_STRING";
const NO_FOCUS: &str = "none of the app's windows has the keyboard";
/// The first version of seats whose devices can be released, and the last of data devices that we know.
const VERSION: u32 = 3;

/// A seat's name in the registry.
type SeatName = u32;
type OfferedTypes = Mutex<Vec<String>>;
type Queue = QueueHandle<Selections>;

#[derive(Default)]
struct Seat {
    device: Option<WlDataDevice>,
    keyboard: Option<WlKeyboard>,
    pointer: Option<WlPointer>,
    has_focus: bool,
    /// That of the last input, which the compositor wants as proof that the user asked to copy.
    serial: u32,
    selection: Option<WlDataOffer>,
    drag: Option<WlDataOffer>,
}

#[derive(Default)]
pub(super) struct Selections {
    manager: Option<WlDataDeviceManager>,
    seats: FxHashMap<SeatName, Seat>,
}

impl Selections {
    pub(super) fn copy(&self, text: Arc<str>, queue: &Queue) {
        let (Some(manager), Some(Seat { device: Some(device), serial, .. })) = (&self.manager, self.seat()) else {
            return log::warn!("cannot {WRITE}: {NO_FOCUS}");
        };
        let source = manager.create_data_source(queue, text);
        TEXT_TYPES.into_iter().for_each(|kind| source.offer(kind.into()));
        device.set_selection(Some(&source), *serial);
    }

    pub(super) fn read(&self, feed: Feed) {
        let Some(seat) = self.seat() else { return feed.fail(Error::platform(READ)(NO_FOCUS)) };
        let Some((offer, kind)) = seat.selection.as_ref().and_then(|offer| Some((offer, text_type(offer)?))) else {
            return feed.finish(utf8);
        };
        match std::io::pipe() {
            Ok((reader, writer)) => {
                offer.receive(kind.into(), writer.as_fd());
                pipes::receive(reader, feed, if kind == X11_TYPE { lossy } else { with_line_feeds });
            }
            Err(error) => feed.fail(Error::platform(READ)(error)),
        }
    }

    fn seat(&self) -> Option<&Seat> {
        self.seats.values().filter(|seat| seat.has_focus).max_by_key(|seat| seat.serial)
    }
}

fn text_type(offer: &WlDataOffer) -> Option<&'static str> {
    let offered = offer.data::<OfferedTypes>()?.lock();
    TEXT_TYPES.into_iter().find(|kind| offered.iter().any(|offered| offered == kind))
}

fn lossy(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// MIME's text ends its lines with CR LF.
fn with_line_feeds(bytes: Vec<u8>) -> String {
    let text = lossy(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

fn replace_offer(place: &mut Option<WlDataOffer>, offer: Option<WlDataOffer>) {
    std::mem::replace(place, offer).inspect(WlDataOffer::destroy);
}

delegate_noop!(Selections: WlDataDeviceManager);
delegate_noop!(Selections: ignore WlCallback);

impl Dispatch<WlRegistry, ()> for Selections {
    fn event(
        this: &mut Self,
        registry: &WlRegistry,
        event: wl_registry::Event,
        (): &(),
        _: &Connection,
        queue: &Queue,
    ) {
        match event {
            wl_registry::Event::Global { name, interface, version } if interface == WlSeat::interface().name => {
                registry.bind::<WlSeat, _, _>(name, version.min(VERSION), queue, name);
            }
            wl_registry::Event::Global { name, interface, version }
                if interface == WlDataDeviceManager::interface().name =>
            {
                this.manager = Some(registry.bind(name, version.min(VERSION), queue, ()));
            }
            wl_registry::Event::GlobalRemove { name } => _ = this.seats.remove(&name),
            _ => {}
        }
    }
}

impl Dispatch<WlSeat, SeatName> for Selections {
    fn event(this: &mut Self, proxy: &WlSeat, event: wl_seat::Event, &name: &SeatName, _: &Connection, queue: &Queue) {
        let wl_seat::Event::Capabilities { capabilities: WEnum::Value(has) } = event else { return };
        let (seat, can_release) = (this.seats.entry(name).or_default(), proxy.version() >= VERSION);
        if has.contains(Capability::Keyboard) {
            seat.keyboard.get_or_insert_with(|| proxy.get_keyboard(queue, name));
        } else {
            seat.has_focus = false;
            seat.keyboard.take().filter(|_| can_release).inspect(WlKeyboard::release);
        }
        if has.contains(Capability::Pointer) {
            seat.pointer.get_or_insert_with(|| proxy.get_pointer(queue, name));
        } else {
            seat.pointer.take().filter(|_| can_release).inspect(WlPointer::release);
        }
        if let Some(manager) = &this.manager {
            seat.device.get_or_insert_with(|| manager.get_data_device(proxy, queue, name));
        }
    }
}

impl Dispatch<WlKeyboard, SeatName> for Selections {
    fn event(this: &mut Self, _: &WlKeyboard, event: wl_keyboard::Event, name: &SeatName, _: &Connection, _: &Queue) {
        let Some(seat) = this.seats.get_mut(name) else { return };
        match event {
            wl_keyboard::Event::Enter { serial, .. } => (seat.has_focus, seat.serial) = (true, serial),
            wl_keyboard::Event::Leave { .. } => seat.has_focus = false,
            wl_keyboard::Event::Key { serial, .. } | wl_keyboard::Event::Modifiers { serial, .. } => {
                seat.serial = serial;
            }
            _ => {}
        }
    }
}

impl Dispatch<WlPointer, SeatName> for Selections {
    fn event(this: &mut Self, _: &WlPointer, event: wl_pointer::Event, name: &SeatName, _: &Connection, _: &Queue) {
        if let (Some(seat), wl_pointer::Event::Button { serial, .. }) = (this.seats.get_mut(name), event) {
            seat.serial = serial;
        }
    }
}

impl Dispatch<WlDataDevice, SeatName> for Selections {
    fn event(
        this: &mut Self,
        _: &WlDataDevice,
        event: wl_data_device::Event,
        name: &SeatName,
        _: &Connection,
        _: &Queue,
    ) {
        let Some(seat) = this.seats.get_mut(name) else { return };
        match event {
            wl_data_device::Event::Selection { id } => {
                // Only the client with the focus is told. A seat whose keyboard was just unplugged sends no `Enter`.
                seat.has_focus = true;
                replace_offer(&mut seat.selection, id);
            }
            wl_data_device::Event::Enter { id, .. } => replace_offer(&mut seat.drag, id),
            wl_data_device::Event::Leave => replace_offer(&mut seat.drag, None),
            _ => {}
        }
    }

    event_created_child!(Selections, WlDataDevice, [
        wl_data_device::EVT_DATA_OFFER_OPCODE => (WlDataOffer, OfferedTypes::default()),
    ]);
}

impl Dispatch<WlDataOffer, OfferedTypes> for Selections {
    fn event(
        _: &mut Self,
        _: &WlDataOffer,
        event: wl_data_offer::Event,
        types: &OfferedTypes,
        _: &Connection,
        _: &Queue,
    ) {
        if let wl_data_offer::Event::Offer { mime_type } = event {
            types.lock().push(mime_type);
        }
    }
}

impl Dispatch<WlDataSource, Arc<str>> for Selections {
    fn event(
        _: &mut Self,
        source: &WlDataSource,
        event: wl_data_source::Event,
        text: &Arc<str>,
        _: &Connection,
        _: &Queue,
    ) {
        match event {
            wl_data_source::Event::Send { fd, .. } => pipes::send(fd, text.clone()),
            wl_data_source::Event::Cancelled => source.destroy(),
            _ => {}
        }
    }
}
