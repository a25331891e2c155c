//! What must hold of every answer, on seeded clusters.

mod advice;
mod extremes;
mod levels;
mod model;
mod plans;
mod what_ifs;
