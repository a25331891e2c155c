//! The fit loop: from admitted workloads and a cluster to placements and a verdict.

mod ask;
mod count;
mod evict;
mod gauge;
mod ground;
mod install;
mod judge;
mod matching;
mod movable;
mod neighbours;
mod proof;
mod question;
mod queue;
mod rollout;
mod score;
mod site;
mod state;
mod stock;
mod survey;

pub(crate) use ask::{Ask, Layout};
pub(crate) use count::{Binding, Counter, Slot, UNBOUNDED};
pub(crate) use evict::Evicting;
pub(crate) use ground::{Ground, GroundCaches, Pool};
pub(crate) use install::{Arrival, Attempt, units};
pub(crate) use judge::Trial;
pub use matching::{ports_clash, term_matches};
pub(crate) use movable::Movable;
pub(crate) use question::{Judgement, Question};
pub(crate) use score::Order;
pub(crate) use site::Site;
pub(crate) use state::{Basis, Need, Outlook, State};
pub(crate) use stock::Stock;
pub(crate) use survey::Survey;
