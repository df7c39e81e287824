//! A platform whose display is a buffer in memory.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use super::interface::PaintBuffer;
use super::{NextFrame, Platform, PlatformWindow, WindowId};
use crate::color::Appearance;
use crate::error::Error;
use crate::geometry::{PixelSize, Size};
use crate::paint::Region;
use crate::pixels::Scale;

/// What a new buffer holds, so that a pixel that was never painted stands out.
const UNPAINTED: u32 = 0x00FF_00FF;

#[derive(Default)]
pub(crate) struct Headless {
    opened: Cell<u64>,
}

impl Platform for Headless {
    fn open_window(&self, _title: &str, size: Size) -> Result<Rc<dyn PlatformWindow>, Error> {
        let id = WindowId(self.opened.replace(self.opened.get() + 1));
        let display = RefCell::new(Display { buffer_age: 1, ..Display::default() });
        Ok(Rc::new(HeadlessWindow { id, first_size: Scale::ONE.snap_size(size), display }))
    }

    fn flush(&self) {}
}

pub(crate) struct HeadlessWindow {
    id: WindowId,
    first_size: PixelSize,
    pub(crate) display: RefCell<Display>,
}

/// Like a real display it takes only the pixels reported as changed, so a wrong report shows.
#[derive(Default)]
pub(crate) struct Display {
    pub(crate) size: PixelSize,
    pub(crate) screen: Vec<u32>,
    pub(crate) frames: u64,
    pub(crate) last_damage: Region,
    pub(crate) buffer_age: usize,
    pub(crate) refresh_interval: Option<Duration>,
    /// Presented buffers, newest first.
    buffers: VecDeque<Vec<u32>>,
}

impl PlatformWindow for HeadlessWindow {
    fn id(&self) -> WindowId {
        self.id
    }

    fn size(&self) -> PixelSize {
        self.first_size
    }

    fn scale(&self) -> Scale {
        Scale::ONE
    }

    fn appearance(&self) -> Appearance {
        Appearance::Light
    }

    fn refresh_interval(&self) -> Option<Duration> {
        self.display.borrow().refresh_interval
    }

    fn set_title(&self, _title: &str) {}

    fn present(&self, size: PixelSize, paint: PaintBuffer<'_>) -> Result<NextFrame, Error> {
        let display = &mut *self.display.borrow_mut();
        if std::mem::replace(&mut display.size, size) != size {
            display.screen = vec![UNPAINTED; size.area()];
            display.buffers.clear();
        }
        display.buffers.truncate(display.buffer_age);
        let reused = (display.buffers.len() == display.buffer_age).then(|| display.buffers.pop_back()).flatten();
        let age = if reused.is_some() { display.buffer_age } else { 0 };
        let mut buffer = reused.unwrap_or_else(|| vec![UNPAINTED; size.area()]);
        display.last_damage = paint(&mut buffer, age);
        for rect in display.last_damage.rects() {
            for start in (rect.top..rect.bottom).map(|y| y as usize * size.width as usize) {
                let span = start + rect.left as usize..start + rect.right as usize;
                display.screen[span.clone()].copy_from_slice(&buffer[span]);
            }
        }
        display.buffers.push_front(buffer);
        display.frames += 1;
        Ok(NextFrame::AfterRefreshInterval)
    }
}
