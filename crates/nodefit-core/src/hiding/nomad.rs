//! The names in Nomad's nodes and jobs.

use super::{Aliases, Sort};
use crate::{Name, Node, NomadConfig, NomadConstraint, NomadJob};

impl Aliases<'_> {
    pub(super) fn nomad_node(&mut self, _original: &Node, node: &mut Node) {
        if let Some(nomad) = &mut node.nomad {
            self.replace(Sort::Value, &mut nomad.id);
        }
    }

    pub(super) fn nomad_job(&mut self, job: &mut NomadJob) {
        self.datacenters(&mut job.datacenters);
        self.replace_some(Sort::Pool, &mut job.pool);
        for constraint in &mut job.constraints {
            self.constraints.push(constraint.clone());
            *constraint =
                NomadConstraint { operator: "unknown".into(), implied: constraint.implied, ..Default::default() };
        }
    }

    pub(super) fn nomad_config(&mut self, config: &mut NomadConfig) {
        for job in &mut config.jobs {
            self.replace(Sort::Namespace, &mut job.namespace);
            self.replace(Sort::Workload, &mut job.id);
            self.datacenters(&mut job.datacenters);
            self.replace_some(Sort::Pool, &mut job.pool);
        }
    }

    fn datacenters(&mut self, patterns: &mut Vec<Name>) {
        if self.nodes.is_empty() || patterns.iter().any(|pattern| pattern == "*") {
            patterns.clear();
        }
        self.replace_all(Sort::Zone, patterns);
    }
}
