//! The names in Nomad's nodes and jobs.

use super::{Aliases, Sort};
use crate::rules::nomad::{SETTLED_PREFIX, holds, matches_datacenter};
use crate::{Name, Node, NomadConfig, NomadConstraint, NomadJob};

impl Aliases<'_> {
    /// A pattern or a version bound would not hold for an alias, so each node gets each constraint's outcome as a label.
    pub(super) fn nomad_node(&mut self, original: &Node, node: &mut Node) {
        for (at, constraint) in self.constraints.iter().enumerate() {
            if let Some(outcome) = holds(constraint, original) {
                node.labels.insert(format!("{SETTLED_PREFIX}.{at}"), outcome.to_string());
            }
        }
        if let Some(nomad) = &mut node.nomad {
            self.replace(Sort::Value, &mut nomad.id);
        }
    }

    pub(super) fn nomad_job(&mut self, job: &mut NomadJob) {
        self.datacenters(&mut job.datacenters);
        self.replace_some(Sort::Pool, &mut job.pool);
        for constraint in &mut job.constraints {
            let at = self.constraints.iter().position(|known| known == constraint).unwrap_or_else(|| {
                self.constraints.push(constraint.clone());
                self.constraints.len() - 1
            });
            let attribute = format!("${{{SETTLED_PREFIX}.{at}}}").into();
            *constraint = NomadConstraint { attribute, operator: "=".into(), value: "true".into(), ..*constraint };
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
        let zones = self.nodes.iter().filter_map(|node| node.zone());
        for zone in
            zones.filter(|zone| patterns.iter().any(|pattern| matches_datacenter(pattern, zone))).collect::<Vec<_>>()
        {
            patterns.extend((!patterns.contains(zone)).then(|| zone.clone()));
        }
        self.replace_all(Sort::Zone, patterns);
    }
}
