//! Armada's configs and submit files. Its pods are read with the rest of a Kubernetes snapshot.

mod config;
mod server;
mod submit;
mod validation;

use nodefit_core::Workload;
use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::format::{Format, Record};
use crate::output::{Holds, Output, Purpose};

#[derive(Default)]
pub(crate) struct Armada {
    /// Jobs have no names, so a file given twice is told by its content.
    submitted: FxHashSet<Vec<Workload>>,
}

impl Format for Armada {
    fn read_record(&mut self, Record { value, .. }: Record, output: &mut Output) -> Result<bool> {
        if !submit::is_submit_file(value) {
            let is_config = config::read(value, &mut output.builder.facts.armada)?;
            if is_config && output.purpose == Purpose::Workloads {
                output.unusable(value.line(), "this is Armada's config; give it with the cluster");
            }
            return Ok(is_config);
        }
        if output.purpose == Purpose::Snapshot {
            output.note(Holds::Workloads);
            output.unusable(value.line(), "this is an Armada submit file; give it as the workload");
            return Ok(true);
        }
        let workloads = submit::workloads(value, output)?;
        if !self.submitted.contains(&workloads) {
            workloads.iter().try_for_each(|workload| output.add_workload(workload.clone(), value.line()))?;
            self.submitted.insert(workloads);
        }
        Ok(true)
    }
}
