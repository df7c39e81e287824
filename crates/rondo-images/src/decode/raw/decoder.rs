//! Decoding the preview that suits a size.

use super::container::Container;
use super::contents::{Contents, Data, Preview};
use crate::decode::exif::DateTaken;
use crate::decode::plan::{Plan, area};
use crate::decode::preview_choice::smallest_sufficient;
use crate::decode::{DecodedImage, Decoding, ImageDecoder, ImageHeader, ImageInput, jpeg, tiff};
use crate::error::ImageErrorKind;
use crate::format::ImageFormat;

pub(in crate::decode) struct Raw;

impl ImageDecoder for Raw {
    fn format(&self) -> ImageFormat {
        ImageFormat::RAW
    }

    fn recognizes(&self, input: &mut ImageInput) -> bool {
        Container::of(input).is_some()
    }

    fn decode(&self, mut input: ImageInput, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        let contents = Contents::read(&mut input)?;
        let largest = largest(&contents)?;
        // The largest is the picture. Another only lends its pixels, so that every size has the same frame.
        let plan = Plan::new(largest.size, contents.orientation, decoding.target)?;
        let preview =
            smallest_sufficient(&contents.previews, |each| each.size, largest.size, plan.scaled).unwrap_or(largest);
        let decoded = match &preview.data {
            Data::Jpeg(place) => jpeg::decode_embedded(
                input.section(place.clone())?,
                plan,
                decoding.target,
                decoding.cancellation,
                decoding.reserve,
            )?
            .into(),
            Data::Tiff(directory) => {
                let decoded = tiff::decode_embedded(input, *directory, plan, decoding.reserve)?;
                decoding.scale(decoded)?
            }
        };
        Ok(DecodedImage::standing_for(decoded, contents.orientation.turned(largest.size)))
    }

    fn header(&self, mut input: ImageInput) -> Result<ImageHeader, ImageErrorKind> {
        let contents = Contents::read(&mut input)?;
        let date_taken = contents.metadata.iter().find_map(|&base| DateTaken::from_structure(&mut input, base));
        Ok(ImageHeader { date_taken, ..ImageHeader::new(contents.orientation.turned(largest(&contents)?.size)) })
    }
}

fn largest(contents: &Contents) -> Result<&Preview, ImageErrorKind> {
    contents.previews.iter().max_by_key(|preview| area(preview.size)).ok_or_else(|| match contents.is_cut_short {
        true => ImageErrorKind::Truncated,
        false => ImageErrorKind::Unsupported("a RAW file with no preview in JPEG or plain RGB".into()),
    })
}
