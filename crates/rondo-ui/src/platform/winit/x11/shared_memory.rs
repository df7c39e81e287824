//! Sending frames through memory that the server can read.

use std::fs::File;
use std::io;

use memmap2::MmapMut;
use rustix::net::AddressFamily;
use x11rb::connection::{Connection, RequestConnection, SequenceNumber};
use x11rb::protocol::shm::{ConnectionExt as _, Seg};
use x11rb::protocol::xproto::{ConnectionExt as _, ImageFormat};
use x11rb::rust_connection::RustConnection;

use super::connection::{Outcome, Target};
use crate::geometry::PixelSize;
use crate::paint::Damage;
use crate::platform::frame::Frame;

pub(super) struct SharedMemory {
    memory: MmapMut,
    segment: Seg,
    /// The request whose reply says that the server has read the last frame.
    fence: Option<SequenceNumber>,
}

impl SharedMemory {
    /// `None` if the server cannot be given memory, as one on another machine cannot.
    pub(super) fn new(connection: &RustConnection, size: PixelSize) -> Option<Self> {
        rustix::net::getsockname(connection.stream()).ok().filter(|own| own.address_family() == AddressFamily::UNIX)?;
        // With room to grow, which costs nothing until it is painted.
        let (file, memory) = map((size.area() * size_of::<u32>()).next_power_of_two()).ok()?;
        let segment = connection.generate_id().ok()?;
        connection.shm_attach_fd(segment, file, true).ok()?.check().ok()?;
        Some(Self { memory, segment, fence: None })
    }

    pub(super) fn holds(&self, size: PixelSize) -> bool {
        size.area() * size_of::<u32>() <= self.memory.len()
    }

    pub(super) fn wait_for_server(&mut self, connection: &RustConnection) -> Outcome {
        self.fence.take().map(|fence| connection.wait_for_reply_or_error(fence)).transpose()?;
        Ok(())
    }

    pub(super) fn present(&mut self, target: Target<'_>, frame: &Frame<'_>, damage: Damage) -> Outcome {
        let Target { connection, window, context, depth } = target;
        frame.paint(&mut bytemuck::cast_slice_mut(&mut self.memory)[..frame.size.area()], damage.repaint.clone());
        let (stride, rows, format) = (frame.size.width as u16, frame.size.height as u16, ImageFormat::Z_PIXMAP.into());
        target.show(&damage.moves, || {
            for rect in damage.repaint.rects() {
                let [x, y, width, height] =
                    [rect.left as u32, rect.top as u32, rect.size().width, rect.size().height].map(|n| n as u16);
                connection.shm_put_image(
                    window,
                    context,
                    stride,
                    rows,
                    x,
                    y,
                    width,
                    height,
                    x as i16,
                    y as i16,
                    depth,
                    format,
                    false,
                    self.segment,
                    0,
                )?;
            }
            Ok(())
        })?;
        let fence = connection.get_input_focus()?;
        self.fence = Some(fence.sequence_number());
        // Dropping the cookie would discard its reply.
        std::mem::forget(fence);
        Ok(())
    }

    pub(super) fn free(mut self, connection: &RustConnection) -> Outcome {
        self.wait_for_server(connection)?;
        connection.shm_detach(self.segment)?;
        Ok(())
    }
}

#[cfg(any(target_os = "linux", target_os = "freebsd"))]
#[expect(unsafe_code, reason = "sharing memory needs a mapping, and spares sending 33 MB for a full frame at 4K")]
fn map(length: usize) -> io::Result<(File, MmapMut)> {
    use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

    let file = File::from(memfd_create("rondo-frames", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    file.set_len(length as u64)?;
    fcntl_add_seals(&file, SealFlags::SHRINK)?;
    // SAFETY: the file has no name and cannot shrink. Only the X server is given it, and attaches it read-only.
    let memory = unsafe { MmapMut::map_mut(&file)? };
    Ok((file, memory))
}

#[cfg(not(any(target_os = "linux", target_os = "freebsd")))]
fn map(_: usize) -> io::Result<(File, MmapMut)> {
    Err(io::ErrorKind::Unsupported.into())
}
