//! The names in a scenario.

use super::{Aliases, Sort};
use crate::{Edit, Scenario, Workload};

impl Aliases<'_> {
    pub(super) fn scenario(&mut self, mut scenario: Scenario) -> Scenario {
        scenario.workloads.iter_mut().for_each(|workload| self.workload(workload));
        for group in &mut scenario.policy.groups {
            self.replace_some(Sort::Pool, &mut group.pool);
            self.labels(&mut group.labels);
        }
        scenario.edits.iter_mut().for_each(|edit| self.edit(edit));
        self.replace_all(Sort::Class, &mut scenario.protect.priority_classes);
        self.replace_all(Sort::Namespace, &mut scenario.protect.namespaces);
        self.replace_all(Sort::Namespace, &mut scenario.readiness.namespaces);
        for pool in &mut scenario.sizing.pools {
            self.replace(Sort::Pool, &mut pool.name);
            self.replace_all(Sort::Workload, &mut pool.workloads);
        }
        scenario
    }

    fn workload(&mut self, workload: &mut Workload) {
        self.replace(Sort::Workload, &mut workload.name);
        self.footprint(&mut workload.footprint);
        self.template(&mut workload.template);
        if let Some(gang) = &mut workload.gang {
            self.replace(Sort::Value, &mut gang.id);
            self.keys(gang.uniform_by.as_mut_slice());
        }
        workload.resize.iter_mut().for_each(|running| self.qualified(running));
    }

    fn edit(&mut self, edit: &mut Edit) {
        match edit {
            Edit::AddNodes { like, labels, .. } => {
                self.replace_some(Sort::Node, like);
                self.labels(labels);
            }
            Edit::RemoveNode { node }
            | Edit::Drain { node }
            | Edit::Cordon { node }
            | Edit::Uncordon { node }
            | Edit::ResizeNode { node, .. } => self.replace(Sort::Node, node),
            Edit::LoseZone { zone } => self.replace(Sort::Zone, zone),
            Edit::ResizeWorkload { workload, .. } | Edit::ScaleWorkload { workload, .. } => self.qualified(workload),
            Edit::Finish { workloads } => workloads.iter_mut().for_each(|workload| self.qualified(workload)),
        }
    }
}
