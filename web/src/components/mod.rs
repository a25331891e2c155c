//! The page's own views. Each is a function of the [`Page`](crate::page::Page), or a component when it needs hooks.

pub(crate) mod header;
pub(crate) mod tabs;
