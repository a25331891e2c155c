//! The nodefit planner: a Yew app behind the `<nodefit-planner>` element.

mod app;
mod calculator;
mod components;
mod deferred;
mod handover;
pub mod host;
mod loader;
mod page;
mod platforms;
mod sizing;
mod state;
mod ui;
