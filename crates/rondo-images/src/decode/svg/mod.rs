//! SVG and SVGZ, drawn by resvg at the size that is wanted.
//!
//! resvg recurses and allocates as the file says, and cannot be interrupted. Running out of stack or memory would end
//! the process. So the document's size is estimated before it is converted, and the time and memory of the drawing
//! before it is drawn.

#[cfg(feature = "svg")]
mod decoder;
#[cfg(feature = "svg")]
mod document;
#[cfg(feature = "svg")]
mod expansion;
#[cfg(feature = "svg")]
mod fonts;
#[cfg(feature = "svg")]
mod layers;
mod prolog;
#[cfg(feature = "svg")]
mod work;

#[cfg(feature = "svg")]
pub(super) use self::decoder::Svg;
#[cfg(not(feature = "svg"))]
pub(super) use self::prolog::recognizes;
