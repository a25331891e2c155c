//! Integer amounts: how they are read, written and booked.

mod display;
pub mod ledger;
mod levels;
mod quantity;
mod ratio;
mod resources;

pub use display::{format_quantity, manifest_floor};
pub use levels::{LevelError, LevelLedger};
pub use quantity::{QuantityError, parse_quantity, parse_quantity_exact, parse_typed};
pub use ratio::{Ratio, RatioError};
pub use resources::{CPU, DISK, GPU, MEMORY, PODS, Resources, STORAGE, is_size};

pub const MIB: i64 = 1 << 20;
pub const GIB: i64 = 1 << 30;
