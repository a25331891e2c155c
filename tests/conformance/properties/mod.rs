//! What must hold of every answer, on seeded clusters.

mod advice;
mod extremes;
mod levels;
mod model;
mod plans;
mod savings;
mod what_ifs;
