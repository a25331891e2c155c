//! The importer as its callers see it: bytes in, a model or a message out.

mod armada;
mod chunks;
mod describe;
mod hard_input;
#[cfg(feature = "hcl")]
mod hcl;
mod manifests;
mod objects;
mod operators;
mod pastes;
mod pieces;
mod prices;
mod support;
mod usage;
