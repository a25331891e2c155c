//! Tests the engine through its public API alone.

mod examples;
mod hiding;
mod kubernetes;
mod properties;
mod support;
