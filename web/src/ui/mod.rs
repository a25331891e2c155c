//! The design system: plain functions that return markup. Its classes are in `web/styles`.
//!
//! Every `html!` element and every component adds to the download, so views are put together from these.

mod controls;
mod fields;
mod layout;
mod memo;
mod slider;
mod text_box;

pub(crate) use controls::*;
pub(crate) use fields::*;
pub(crate) use layout::*;
pub(crate) use memo::*;
pub(crate) use slider::*;
pub(crate) use text_box::*;
