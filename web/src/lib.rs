//! The nodefit planner: a Yew app behind the `<nodefit-planner>` element.

mod app;
mod components;
mod deferred;
pub mod host;
mod loader;
mod page;
mod state;
mod ui;
