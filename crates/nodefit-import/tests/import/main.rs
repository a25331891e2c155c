//! The importer as its callers see it: bytes in, a model or a message out.

mod armada;
mod chunks;
mod describe;
mod hard_input;
mod manifests;
mod objects;
mod pastes;
mod support;
