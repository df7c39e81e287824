//! Generated animations, and a way to watch them.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use rondo_loop::RunLoop;

use super::support::*;
use crate::*;

pub(super) fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// The colour of a [counting GIF](counting_gif)'s frame.
pub(super) fn color_of(frame: usize) -> u32 {
    0xFF00_00FF + ((frame as u32) << 16) - frame as u32
}

/// Frame N is all in colour N. The delays are in hundredths of a second.
pub(super) fn counting_gif(side: u16, delays: &[u16], repeat: Option<gif::Repeat>) -> Vec<u8> {
    let palette: Vec<_> = (0..=255).flat_map(|index| [index, 0, 255 - index]).collect();
    let mut encoder = gif::Encoder::new(Vec::new(), side, side, &palette).unwrap();
    repeat.into_iter().for_each(|repeat| encoder.set_repeat(repeat).unwrap());
    for (nth, &delay) in delays.iter().enumerate() {
        let indices = vec![nth as u8; usize::from(side) * usize::from(side)];
        encoder
            .write_frame(&gif::Frame { delay, ..gif::Frame::from_indexed_pixels(side, side, indices, None) })
            .unwrap();
    }
    encoder.into_inner().unwrap()
}

/// So many frames of 100 ms, for ever.
pub(super) fn endless_gif(side: u16, frames: usize) -> Vec<u8> {
    counting_gif(side, &vec![10; frames], Some(gif::Repeat::Infinite))
}

/// Pictures, each with the milliseconds since its animation began.
type Shown = Vec<(u128, Arc<Bitmap>)>;

/// An animation that plays, and what it has shown.
pub(super) struct Recording {
    pub(super) animation: ImageAnimation,
    pub(super) still: Arc<Bitmap>,
    shown: Rc<RefCell<Shown>>,
}

impl Recording {
    #[track_caller]
    pub(super) fn start(loader: &ImageLoader, request: ImageRequest) -> Self {
        let still = load_with(loader, request.clone()).unwrap();
        assert!(still.may_be_animated());
        let (shown, start) = (Rc::new(RefCell::new(Vec::new())), RunLoop::current().now());
        let log = shown.clone();
        let note = move |frame| log.borrow_mut().push(((RunLoop::current().now() - start).as_millis(), frame));
        let animation = loader.animate(request, still.clone(), note);
        animation.play();
        Self { animation, still, shown }
    }

    pub(super) fn take(&self) -> Shown {
        self.shown.take()
    }

    /// For a counting GIF: the times and the frames' numbers.
    pub(super) fn take_numbers(&self) -> Vec<(u128, u32)> {
        self.take().into_iter().map(|(time, frame)| (time, frame.pixel(0, 0) >> 16 & 0xFF)).collect()
    }
}
