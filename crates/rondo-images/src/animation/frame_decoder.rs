//! Decodes an animation's frames in order, and starts again after the last.

use std::time::Duration;

use super::memory::DecoderShare;
use super::shared_reader::SharedReader;
use crate::bitmap::Bitmap;
use crate::cancellation::Cancellation;
use crate::context::LoaderContext;
use crate::decode::{self, ImageFrames, Plays};
use crate::error::ImageErrorKind;
use crate::target::Target;

/// Many files ask for no delay, or next to none, and count on browsers to give them the usual one.
const LONGEST_IGNORED_DELAY: Duration = Duration::from_millis(10);
const USUAL_DELAY: Duration = Duration::from_millis(100);
/// Keeps the delay from an app's own decoder from overflowing an `Instant`.
const LONGEST_DELAY: Duration = Duration::from_secs(24 * 60 * 60);

/// What one step of decoding gave.
pub(super) enum Step {
    Frame {
        index: usize,
        bitmap: Bitmap,
        delay: Duration,
        plays: Plays,
    },
    /// A frame that comes before the first that is wanted.
    Skipped,
    /// The file has `length` frames, or that many before its `damage`. The next step starts again with the first frame.
    End {
        length: usize,
        damage: Option<ImageErrorKind>,
    },
}

pub(super) struct FrameDecoder {
    file: SharedReader,
    target: Target,
    /// `None` between two passes.
    frames: Option<Box<dyn ImageFrames>>,
    next: usize,
    first_wanted: usize,
    memory: DecoderShare,
}

impl FrameDecoder {
    pub(super) fn new(file: SharedReader, target: Target, first_wanted: usize, context: &LoaderContext) -> Self {
        let memory = DecoderShare::new(context.animation_decoders.clone());
        Self { file, target, frames: None, next: 0, first_wanted, memory }
    }

    /// Decodes one frame at most, so that a worker is soon free again.
    pub(super) fn step(
        &mut self,
        context: &LoaderContext,
        cancellation: &Cancellation,
    ) -> Result<Step, ImageErrorKind> {
        use ImageErrorKind::{Damaged, Truncated, Unsupported};
        let step = self.decode(context, cancellation);
        self.file.close_file();
        let damage = match step {
            Ok(Some(step)) => return Ok(step),
            Ok(None) => None,
            Err(damage @ (Damaged(_) | Truncated | Unsupported(_))) if self.next > 0 => Some(damage),
            Err(error) => return Err(error),
        };
        (self.frames, self.first_wanted) = (None, 0);
        Ok(Step::End { length: std::mem::take(&mut self.next), damage })
    }

    fn decode(&mut self, context: &LoaderContext, cancellation: &Cancellation) -> Result<Option<Step>, ImageErrorKind> {
        if self.frames.is_none() {
            let no_room = || ImageErrorKind::Unsupported("playing it takes more memory than is left for that".into());
            let mut reserve = |bytes| self.memory.resize(bytes).then_some(()).ok_or_else(no_room);
            self.frames = decode::frames(Box::new(self.file.clone()), self.target, cancellation, &mut reserve)?;
        }
        let Some(frames) = &mut self.frames else { return Ok(None) };
        let Some(stored) = frames.advance()? else { return Ok(None) };
        let step = if self.next < self.first_wanted {
            Step::Skipped
        } else {
            let mut reserve = context.allowance.reserver(cancellation);
            let bitmap = decode::present_frame(&mut **frames, self.target, cancellation, &mut reserve)?.bitmap;
            let delay = if stored <= LONGEST_IGNORED_DELAY { USUAL_DELAY } else { stored.min(LONGEST_DELAY) };
            Step::Frame { index: self.next, bitmap, delay, plays: frames.plays() }
        };
        self.next += 1;
        Ok(Some(step))
    }
}
