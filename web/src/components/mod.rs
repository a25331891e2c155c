//! The page's own views. Each is a function of the [`Page`](crate::page::Page), or a component when it needs hooks.

pub(crate) mod banner;
pub(crate) mod ceiling;
mod chart;
mod checks;
pub(crate) mod cluster;
pub(crate) mod compare;
mod consequences;
mod envelope;
mod freshness;
pub(crate) mod header;
pub(crate) mod intake;
mod manifest;
pub(crate) mod map;
mod node_detail;
mod node_row;
pub(crate) mod nodes;
pub(crate) mod options;
mod parallel;
pub(crate) mod parts;
mod paste_box;
mod pieces;
pub(crate) mod plans;
mod pod_list;
pub(crate) mod policy;
pub(crate) mod priorities;
pub(crate) mod readiness;
pub(crate) mod resilience;
mod site_links;
mod sliders;
pub(crate) mod strip;
pub(crate) mod tabs;
pub(crate) mod usage;
pub(crate) mod verdict;
pub(crate) mod what_if;
pub(crate) mod workload;

pub(crate) use parts::*;
