//! The nodefit planner: a Yew app behind the `<nodefit-planner>` element.

mod app;
mod components;
pub mod host;
mod page;
mod state;
mod ui;
