//! The built command, run as a user runs it.

mod autoscaler;
mod changes;
mod check;
mod doctor;
mod gates;
mod manual;
mod platforms;
mod recorded_changes;
mod released;
mod scenarios;
mod size;
mod support;
mod usage;
mod what_ifs;
