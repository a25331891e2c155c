//! kube-scheduler 1.34 with its default plugins.

mod admission;
mod message;
mod screen;
mod victims;

use std::sync::Arc;

pub(crate) use admission::{add_tolerations, resolve_label_keys};
pub(crate) use message::scheduler_message;
pub(crate) use screen::{UNSCHEDULABLE_TAINT, screen, selects, untolerated};

use super::{Admission, IMMOVABLE, Rank, Rules, Screening};
use crate::fit::Site;
use crate::{Node, Platform, Snapshot, Template, Workload};

pub(super) struct Kubernetes {
    snapshot: Arc<Snapshot>,
}

impl Kubernetes {
    pub(super) fn new(snapshot: &Arc<Snapshot>) -> Self {
        Self { snapshot: snapshot.clone() }
    }
}

impl Rules for Kubernetes {
    fn platform(&self) -> Platform {
        Platform::Kubernetes
    }

    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        admission::admit(&self.snapshot, workload, admission);
    }

    fn screen(&self, _at: usize, node: &Node, template: &Template) -> Screening {
        screen(node, template)
    }

    fn cutoff(&self, template: &Template) -> i32 {
        let of_class =
            |name: &crate::Name| self.snapshot.facts().priority_classes.iter().find(|class| class.name == *name);
        match (template.priority, &template.priority_class) {
            (Some(priority), _) => priority,
            (None, _) if template.opaque => IMMOVABLE,
            (None, Some(name)) => of_class(name).map_or(IMMOVABLE, |class| class.value),
            (None, None) => 0,
        }
    }

    fn choose_victims(&self, site: &mut Site<'_, '_>) -> Option<Rank> {
        victims::choose(site)
    }
}
