//! A cluster as importers describe it, whatever the format was.

mod armada;
mod builder;
mod cube;
mod footprint;
mod labels;
mod node;
mod nomad;
mod objects;
mod part;
mod pod;
mod snapshot;
mod template;

pub use armada::*;
pub use builder::*;
pub use cube::*;
pub use footprint::*;
pub use labels::*;
pub use node::*;
pub use nomad::*;
pub use objects::*;
pub use part::*;
pub use pod::*;
pub use snapshot::*;
pub use template::*;
