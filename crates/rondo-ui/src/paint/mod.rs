//! Recording what views draw, working out which pixels that changes, and writing those pixels.

mod brush;
mod canvas;
mod damage;
mod display_list;
mod placement;
mod raster;
mod region;
mod rounded_rect;
mod shader;
mod shape;
mod stencil;
mod stretch;
mod stroke;

pub use brush::{Brush, Gradient};
pub use canvas::Canvas;
pub(crate) use damage::{Damage, DamageHistory, PixelMove};
pub(crate) use display_list::{DisplayList, Paint};
pub(crate) use raster::{Surface, window_bitmap};
pub(crate) use region::Region;
pub use stroke::{LineCap, Stroke};
