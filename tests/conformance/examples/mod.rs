//! The worked examples of each rule, by their numbers.

mod advice;
mod displacement;
mod installs;
mod known_faults;
mod levels;
mod nominated;
mod operator;
mod partial_input;
mod priorities;
mod readiness;
mod reasons;
mod what_ifs;
