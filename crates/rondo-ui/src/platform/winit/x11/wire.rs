//! Sending frames in requests, as over `ssh -X`. Every byte counts, so only the pixels that differ are sent.

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, Pixmap};

use super::connection::{Outcome, Target};
use super::format::Format;
use crate::geometry::PixelSize;
use crate::paint::{Damage, Region, Surface};
use crate::pixels::PixelRect;
use crate::platform::frame::Frame;

/// Differences are sought in bands of so many rows, and within one, runs are split at so many equal columns.
const BAND: usize = 16;
const GAP: usize = 8;

pub(super) struct Wire {
    size: PixelSize,
    /// What the window shows.
    shown: Vec<u32>,
    painted: Vec<u32>,
    /// Gathers a frame on the server while it crosses the network, so that the window gets all of it at once.
    staging: Pixmap,
}

impl Wire {
    pub(super) fn new(target: Target<'_>, size: PixelSize) -> Outcome<Self> {
        let staging = target.connection.generate_id()?;
        target.connection.create_pixmap(target.depth, staging, target.window, size.width as u16, size.height as u16)?;
        Ok(Self { size, shown: vec![0; size.area()], painted: vec![0; size.area()], staging })
    }

    pub(super) fn holds(&self, size: PixelSize) -> bool {
        self.size == size
    }

    /// `is_lost` says that the window may not show what it was last given.
    pub(super) fn present(
        &mut self,
        target: Target<'_>,
        format: &Format,
        frame: &Frame<'_>,
        damage: Damage,
        is_lost: bool,
    ) -> Outcome {
        let mut shown = Surface::new(&mut self.shown, self.size);
        damage.moves.iter().for_each(|&each| shown.move_pixels(each));
        frame.paint(&mut self.painted, damage.repaint.clone());
        let mut sent = Vec::new();
        for rect in damage.repaint.rects() {
            let first = sent.len();
            if is_lost {
                sent.push(rect)
            } else {
                sent.extend(self.differences(rect).rects())
            }
            // Differences that were joined are still inside `rect`, and so painted.
            for &part in &sent[first..] {
                let image = format.encode(&self.painted, self.size.width as usize, part)?;
                image.put(target.connection, self.staging, target.context, part.left as i16, part.top as i16)?;
                self.rows(part).for_each(|row| self.shown[row.clone()].copy_from_slice(&self.painted[row]));
            }
        }
        target.connection.flush()?;
        target.show(&damage.moves, || sent.iter().try_for_each(|&rect| target.copy(self.staging, rect, rect)))
    }

    pub(super) fn free(self, target: Target<'_>) -> Outcome {
        target.connection.free_pixmap(self.staging)?;
        Ok(())
    }

    fn rows(&self, rect: PixelRect) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let stride = self.size.width as usize;
        (rect.top as usize..rect.bottom as usize)
            .map(move |y| y * stride + rect.left as usize..y * stride + rect.right as usize)
    }

    fn differences(&self, rect: PixelRect) -> Region {
        let mut found = Region::default();
        for top in (rect.top..rect.bottom).step_by(BAND) {
            let band = PixelRect { top, bottom: rect.bottom.min(top + BAND as i32), ..rect };
            // For each column, a bit for each row that differs.
            let mut columns = vec![0_u16; rect.size().width as usize];
            for (y, row) in self.rows(band).enumerate() {
                let pairs = self.shown[row.clone()].iter().zip(&self.painted[row]);
                columns.iter_mut().zip(pairs).for_each(|(rows, (old, new))| *rows |= u16::from(old != new) << y);
            }
            let differing: Vec<_> = (0..columns.len()).filter(|&x| columns[x] != 0).collect();
            for run in differing.chunk_by(|a, b| b - a <= GAP) {
                let rows = run.iter().fold(0, |rows, &x| rows | columns[x]);
                let [left, right] = [run[0], run[run.len() - 1] + 1].map(|x| rect.left + x as i32);
                let [first, last] = [rows.trailing_zeros(), u16::BITS - rows.leading_zeros()].map(|y| top + y as i32);
                found.add(PixelRect { left, top: first, right, bottom: last });
            }
        }
        found
    }
}
