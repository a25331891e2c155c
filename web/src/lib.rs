//! The nodefit planner: a Yew app behind the `<nodefit-planner>` element.

mod app;
pub mod host;
