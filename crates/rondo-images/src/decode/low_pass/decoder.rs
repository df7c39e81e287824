//! One decode, from the header to the pixels.

use std::io::BufRead;
use std::rc::Rc;

use super::bookmarks::Route;
use super::failure::Failure::{self, Declined};
use super::failure::Pause;
use super::filter::{Filter, Span};
use super::locator::LOCATOR_BYTES;
use super::passband::{Passband, Role};
use super::plane::Plane;
use super::reader::Reader;
use super::resampler::{Channel, Resampler};
use super::stream::WINDOW_BYTES;

/// For the Huffman tables, a segment, and the DC values of one row.
const SMALL_BYTES: usize = 192 << 10;
/// A picture that is reduced no more than so many times shows all that its file has.
const CLOSE_UP: f64 = 1.9;

/// What is wanted of a picture.
#[derive(Clone, Debug)]
pub(crate) struct View {
    /// The width and height that the picture has to have.
    pub(crate) picture: (usize, usize),
    pub(crate) across: Span,
    pub(crate) down: Span,
    /// Whether the second and third components are colour differences.
    pub(crate) has_chroma: bool,
}

pub(crate) struct Decoder<'a> {
    reader: Reader<'a>,
    planes: Vec<Plane>,
    channels: Vec<Channel>,
}

impl<'a> Decoder<'a> {
    /// Reads the header, and takes little memory so far.
    pub(crate) fn open(input: &'a mut dyn BufRead, view: &View) -> Result<Self, Failure> {
        let reader = Reader::open(input)?;
        let frame = &reader.frame;
        if (frame.width, frame.height) != view.picture {
            return Err(Declined("frame header"));
        }
        let (mut planes, mut channels) = (Vec::new(), Vec::new());
        // By subsampling, which components often share.
        let (mut filters_across, mut filters_down) = ([const { None }; 5], [const { None }; 5]);
        let filter = |known: &mut [Option<Rc<Filter>>], span, length, subsampling: usize| {
            known[subsampling].get_or_insert_with(|| Rc::new(Filter::new(span, length, subsampling))).clone()
        };
        let Span { part, pixels } = &view.across;
        let is_close_up = (part.end - part.start) * frame.width as f64 <= CLOSE_UP * *pixels as f64;
        for (nth, &component) in frame.components.iter().enumerate() {
            let across = filter(&mut filters_across, &view.across, frame.width, frame.mcu_across / component.across);
            let down = filter(&mut filters_down, &view.down, frame.height, frame.mcu_down / component.down);
            let role = match nth {
                _ if is_close_up => Role::CloseUp,
                1 | 2 if view.has_chroma => Role::Color,
                _ => Role::Brightness,
            };
            let steps = reader.steps_of(component)?;
            let passband = Passband::new(component, role, &steps, &across, &down);
            planes.push(Plane::new(passband, steps, reader.holding_for(component)));
            channels.push(Channel::new(across, down, component.down));
        }
        Ok(Self { reader, planes, channels })
    }

    /// The most memory that the decode takes beside its result.
    pub(crate) fn working_bytes(&self) -> u64 {
        let of_component = |(plane, channel): (&Plane, &Channel)| plane.bytes() + channel.bytes(plane);
        let fixed = WINDOW_BYTES + LOCATOR_BYTES + SMALL_BYTES;
        self.planes.iter().zip(&self.channels).map(of_component).sum::<u64>() + fixed as u64
    }

    /// The view's pixels, as [`Resampler::into_pixels`] lays them out.
    pub(crate) fn decode(self, route: Option<Route<'_>>, pause: Pause<'_>) -> Result<Vec<u32>, Failure> {
        let Self { mut reader, mut planes, channels } = self;
        let mut resampler = Resampler::new(channels, &planes);
        reader.read(&mut planes, route, pause, &mut |row, planes| resampler.add_row(planes, row))?;
        for row in 0..reader.frame.grid(1, 1).1 {
            if resampler.is_complete() {
                break;
            }
            resampler.add_row(&mut planes, row);
            pause()?;
        }
        Ok(resampler.into_pixels())
    }
}
