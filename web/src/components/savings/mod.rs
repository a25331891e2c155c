//! The cards of the Savings view, and the search that fills them.

mod options;
mod plan;
mod right_sizing;
mod search;

pub(crate) use self::options::options_card;
pub(crate) use self::plan::plan_cards;
pub(crate) use self::right_sizing::right_sizing_card;
pub(crate) use self::search::{Planning, use_savings};
