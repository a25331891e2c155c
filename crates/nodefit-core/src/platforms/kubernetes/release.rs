//! Says when the cluster is newer than the rules.

use std::rc::Rc;

use crate::framework::Plugin;
use crate::plugins::lookup::Lookup;
use crate::report::Warning;

/// The newest minor release whose rules have been checked against its source.
const NEWEST_RELEASE: u16 = 37;

pub(super) struct NewerRelease {
    pub lookup: Rc<Lookup>,
}

impl Plugin for NewerRelease {
    fn warnings(&self) -> Vec<Warning> {
        let Some(release) = self.lookup.release().filter(|&release| release > NEWEST_RELEASE) else {
            return Vec::new();
        };
        let message = format!(
            "The nodes run Kubernetes 1.{release}, and nodefit knows the rules up to 1.{NEWEST_RELEASE}. Newer rules may \
             refuse what it passes."
        );
        vec![Warning::new("newer-release", message)]
    }
}
