//! Integer amounts: how they are read, written and booked.

mod cpu_memory;
mod display;
pub mod ledger;
mod levels;
mod money;
mod percent;
mod quantity;
mod ratio;
mod resources;

pub(crate) use cpu_memory::CpuMemory;
pub use display::{format_quantity, manifest_floor};
pub use levels::{LevelError, LevelLedger};
pub(crate) use money::monthly_cents;
pub use money::{HOURS_A_MONTH, US_DOLLARS, format_money, worth};
pub use percent::{Percent, PercentError};
pub use quantity::{QuantityError, parse_quantity, parse_quantity_exact, parse_typed};
pub use ratio::{Ratio, RatioError};
pub use resources::{CPU, DISK, GPU, MEMORY, PODS, Resources, STORAGE, is_size};

pub const MIB: i64 = 1 << 20;
pub const GIB: i64 = 1 << 30;
