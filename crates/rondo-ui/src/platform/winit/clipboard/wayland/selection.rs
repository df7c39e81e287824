//! Following the seats' focus and selections, and copying and pasting through the seat that was used last.

use std::os::fd::AsFd;
use std::sync::Arc;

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
use wayland_protocols::wp::primary_selection::zv1::client::{
    zwp_primary_selection_device_manager_v1::ZwpPrimarySelectionDeviceManagerV1 as PrimaryManager,
    zwp_primary_selection_device_v1::{self as primary_device, ZwpPrimarySelectionDeviceV1 as PrimaryDevice},
    zwp_primary_selection_offer_v1::{self as primary_offer, ZwpPrimarySelectionOfferV1 as PrimaryOffer},
    zwp_primary_selection_source_v1::{self as primary_source, ZwpPrimarySelectionSourceV1 as PrimarySource},
};

use super::super::{READ, WRITE};
use super::offer::{Offer, OfferedTypes, TEXT_TYPES, X11_TYPE};
use super::pipes;
use crate::error::Error;
use crate::platform::clipboard::{Board, PerBoard};
use crate::platform::transfer::{Feed, utf8};

const NO_FOCUS: &str = "none of the app's windows has the keyboard";
/// The first version of seats whose devices can be released, and the last of data devices that we know.
const VERSION: u32 = 3;

/// A seat's name in the registry.
type SeatName = u32;
type Queue = QueueHandle<Selections>;

struct Seat {
    proxy: WlSeat,
    capabilities: Capability,
    device: Option<WlDataDevice>,
    primary_device: Option<PrimaryDevice>,
    keyboard: Option<WlKeyboard>,
    pointer: Option<WlPointer>,
    has_focus: bool,
    /// That of the last input, which the compositor wants as proof that the user asked to copy.
    serial: u32,
    offers: PerBoard<Option<Offer>>,
    drag: Option<Offer>,
}

#[derive(Default)]
pub(super) struct Selections {
    manager: Option<WlDataDeviceManager>,
    /// Without it, the primary selection is always empty.
    primary_manager: Option<PrimaryManager>,
    seats: FxHashMap<SeatName, Seat>,
    follows_input: bool,
}

impl Seat {
    fn new(proxy: WlSeat) -> Self {
        let (device, primary_device, keyboard, pointer, has_focus, serial, offers, drag) = Default::default();
        let capabilities = Capability::empty();
        Self { proxy, capabilities, device, primary_device, keyboard, pointer, has_focus, serial, offers, drag }
    }

    fn follow_input(&mut self, name: SeatName, queue: &Queue) {
        let can_release = self.proxy.version() >= VERSION;
        if !self.capabilities.contains(Capability::Keyboard) {
            if let Some(keyboard) = self.keyboard.take() {
                self.has_focus = false;
                can_release.then(|| keyboard.release());
            }
        } else if self.keyboard.is_none() {
            self.keyboard = Some(self.proxy.get_keyboard(queue, name));
        }
        if self.capabilities.contains(Capability::Pointer) {
            self.pointer.get_or_insert_with(|| self.proxy.get_pointer(queue, name));
        } else {
            self.pointer.take().filter(|_| can_release).inspect(WlPointer::release);
        }
    }
}

impl Selections {
    /// Until this is called only offers arrive, and those are few. So the focus must be learnt afresh: from the new
    /// keyboards, or from the spare devices that this returns, to be released after a round trip.
    pub(super) fn follow_input(&mut self, queue: &Queue) -> Vec<WlDataDevice> {
        self.follows_input = true;
        self.seats.values_mut().for_each(|seat| seat.has_focus = false);
        self.equip_seats(queue);
        let Some(manager) = self.manager.as_ref().filter(|it| it.version() >= VERSION) else { return Vec::new() };
        self.seats.iter().map(|(&name, seat)| manager.get_data_device(&seat.proxy, queue, name)).collect()
    }

    fn equip_seats(&mut self, queue: &Queue) {
        for (&name, seat) in &mut self.seats {
            if self.follows_input {
                seat.follow_input(name, queue);
            }
            if let Some(manager) = &self.manager {
                seat.device.get_or_insert_with(|| manager.get_data_device(&seat.proxy, queue, name));
            }
            if let Some(manager) = &self.primary_manager {
                seat.primary_device.get_or_insert_with(|| manager.get_device(&seat.proxy, queue, name));
            }
        }
    }

    pub(super) fn copy(&self, board: Board, text: Arc<str>, queue: &Queue) {
        let Some(seat) = self.seat() else { return log::warn!("cannot {WRITE}: {NO_FOCUS}") };
        match board {
            Board::Clipboard => {
                let (Some(manager), Some(device)) = (&self.manager, &seat.device) else { return };
                let source = manager.create_data_source(queue, text);
                TEXT_TYPES.into_iter().for_each(|kind| source.offer(kind.into()));
                device.set_selection(Some(&source), seat.serial);
            }
            Board::Primary => {
                let (Some(manager), Some(device)) = (&self.primary_manager, &seat.primary_device) else { return };
                let source = manager.create_source(queue, text);
                TEXT_TYPES.into_iter().for_each(|kind| source.offer(kind.into()));
                device.set_selection(Some(&source), seat.serial);
            }
        }
    }

    pub(super) fn read(&self, board: Board, feed: Feed) {
        let Some(seat) = self.seat() else { return feed.fail(Error::platform(READ)(NO_FOCUS)) };
        let Some((offer, kind)) = seat.offers[board].as_ref().and_then(|offer| Some((offer, offer.text_type()?)))
        else {
            return feed.finish(utf8);
        };
        match std::io::pipe() {
            Ok((reader, writer)) => {
                offer.receive(kind, writer.as_fd());
                pipes::receive(reader, feed, if kind == X11_TYPE { lossy } else { with_line_feeds });
            }
            Err(error) => feed.fail(Error::platform(READ)(error)),
        }
    }

    fn seat(&self) -> Option<&Seat> {
        self.seats.values().filter(|seat| seat.has_focus).max_by_key(|seat| seat.serial)
    }
}

fn lossy(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// MIME's text ends its lines with CR LF.
fn with_line_feeds(bytes: Vec<u8>) -> String {
    let text = lossy(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

delegate_noop!(Selections: WlDataDeviceManager);
delegate_noop!(Selections: PrimaryManager);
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
                this.seats.insert(name, Seat::new(registry.bind(name, version.min(VERSION), queue, name)));
            }
            wl_registry::Event::Global { name, interface, version }
                if interface == WlDataDeviceManager::interface().name =>
            {
                this.manager = Some(registry.bind(name, version.min(VERSION), queue, ()));
            }
            wl_registry::Event::Global { name, interface, .. } if interface == PrimaryManager::interface().name => {
                this.primary_manager = Some(registry.bind(name, 1, queue, ()));
            }
            wl_registry::Event::GlobalRemove { name } => _ = this.seats.remove(&name),
            _ => {}
        }
        this.equip_seats(queue);
    }
}

impl Dispatch<WlSeat, SeatName> for Selections {
    fn event(this: &mut Self, _: &WlSeat, event: wl_seat::Event, name: &SeatName, _: &Connection, queue: &Queue) {
        if let (Some(seat), wl_seat::Event::Capabilities { capabilities: WEnum::Value(has) }) =
            (this.seats.get_mut(name), event)
        {
            seat.capabilities = has;
            this.equip_seats(queue);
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
                seat.offers[Board::Clipboard] = id.map(Offer::Data);
            }
            wl_data_device::Event::Enter { id, .. } => seat.drag = id.map(Offer::Data),
            wl_data_device::Event::Leave => seat.drag = None,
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

impl Dispatch<PrimaryDevice, SeatName> for Selections {
    fn event(
        this: &mut Self,
        _: &PrimaryDevice,
        event: primary_device::Event,
        name: &SeatName,
        _: &Connection,
        _: &Queue,
    ) {
        if let (Some(seat), primary_device::Event::Selection { id }) = (this.seats.get_mut(name), event) {
            seat.offers[Board::Primary] = id.map(Offer::Primary);
        }
    }

    event_created_child!(Selections, PrimaryDevice, [
        primary_device::EVT_DATA_OFFER_OPCODE => (PrimaryOffer, OfferedTypes::default()),
    ]);
}

impl Dispatch<PrimaryOffer, OfferedTypes> for Selections {
    fn event(
        _: &mut Self,
        _: &PrimaryOffer,
        event: primary_offer::Event,
        types: &OfferedTypes,
        _: &Connection,
        _: &Queue,
    ) {
        if let primary_offer::Event::Offer { mime_type } = event {
            types.lock().push(mime_type);
        }
    }
}

impl Dispatch<PrimarySource, Arc<str>> for Selections {
    fn event(
        _: &mut Self,
        source: &PrimarySource,
        event: primary_source::Event,
        text: &Arc<str>,
        _: &Connection,
        _: &Queue,
    ) {
        match event {
            primary_source::Event::Send { fd, .. } => pipes::send(fd, text.clone()),
            primary_source::Event::Cancelled => source.destroy(),
            _ => {}
        }
    }
}
