//! Recording what views draw, working out which pixels that changes, and writing those pixels.

mod canvas;
mod damage;
mod display_list;
mod path;
mod raster;
mod region;
mod shapes;
mod stencil;
mod stretch;

pub use canvas::Canvas;
pub(crate) use damage::{Damage, DamageHistory, PixelMove};
pub(crate) use display_list::{DisplayList, Paint};
pub use path::Path;
pub(crate) use raster::{Surface, window_bitmap};
pub(crate) use region::Region;
