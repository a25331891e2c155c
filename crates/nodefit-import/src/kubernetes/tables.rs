//! kubectl's tables. `top` gives measured use; the others lack the figures, and the user is told what to run.

use nodefit_core::{CPU, MEMORY, Name, PodReading, Resources, parse_quantity};

use super::SNAPSHOT_COMMAND;
use crate::error::Result;
use crate::format::Section;
use crate::limits;
use crate::output::Output;

#[derive(Default)]
pub(super) struct Tables {
    /// Kept until the end, since the nodes may come later.
    loads: Vec<(Name, Resources)>,
}

enum Table {
    Top,
    /// Whether it has a column for the namespace, and one for the container.
    TopPods(bool, bool),
    /// The command that prints it.
    Unusable(&'static str),
}

pub(super) fn opens(line: &str) -> bool {
    table_of(line).is_some()
}

fn table_of(header: &str) -> Option<Table> {
    let header = header.trim_start();
    let after_namespace = header.strip_prefix("NAMESPACE");
    let header = after_namespace.unwrap_or(header).trim_start();
    let after_pod = header.strip_prefix("POD");
    let header = after_pod.unwrap_or(header).trim_start().strip_prefix("NAME")?;
    let columns: Vec<&str> = header.split_ascii_whitespace().collect();
    Some(match columns[..] {
        ["CPU(cores)", "CPU%" | "CPU(%)", "MEMORY(bytes)", ..] => Table::Top,
        ["CPU(cores)", "MEMORY(bytes)", ..] => Table::TopPods(after_namespace.is_some(), after_pod.is_some()),
        ["STATUS", "ROLES", "AGE", ..] | ["STATUS", "AGE", ..] => Table::Unusable("kubectl get nodes"),
        ["READY", "STATUS", "RESTARTS", ..] => Table::Unusable("kubectl get pods"),
        _ => return None,
    })
}

impl Tables {
    pub(super) fn read(&mut self, section: Section, output: &mut Output) -> Result<bool> {
        let mut lines = section.lines();
        match lines.next().and_then(|(_, header)| table_of(header)) {
            None => return Ok(false),
            Some(Table::Unusable(command)) => {
                let message = format!("`{command}` shows no capacity or requests; run `{SNAPSHOT_COMMAND}` instead");
                output.unusable(section.first_line, &message);
            }
            Some(Table::TopPods(has_namespace, has_container)) => {
                for (line, row) in lines {
                    read_pod_row(line, row, (has_namespace, has_container), output)?;
                }
            }
            Some(Table::Top) => {
                for (_, row) in lines {
                    // A node without metrics shows `<unknown>`.
                    if let [name, cpu, _, memory, _, ..] = row.split_ascii_whitespace().collect::<Vec<_>>()[..]
                        && let (Ok(cpu), Ok(memory)) = (parse_quantity(CPU, cpu), parse_quantity(MEMORY, memory))
                    {
                        self.add_load(name.into(), Resources::cpu_memory(cpu, memory))?;
                    }
                }
            }
        }
        Ok(true)
    }

    pub(super) fn add_load(&mut self, node: Name, load: Resources) -> Result<()> {
        self.loads.push((node, load));
        limits::NODES.check_total(self.loads.len())
    }

    pub(super) fn finish(&mut self, output: &mut Output) {
        if let Some(header) = &mut output.header {
            header.loads = std::mem::take(&mut self.loads);
        }
        if !self.loads.is_empty() && output.builder.nodes().is_empty() {
            let message = "`kubectl top nodes` shows use, but the scheduler counts requests; add the output of";
            output.unusable(1, &format!("{}: {message} `{SNAPSHOT_COMMAND}`", crate::NO_NODES));
        }
        let has_pod_readings = !output.builder.facts.objects.pod_readings.is_empty();
        if has_pod_readings && output.builder.nodes().is_empty() && output.header.is_none() {
            let message = "`kubectl top pods` shows no capacity or requests; add the output of";
            output.unusable(1, &format!("{}: {message} `{SNAPSHOT_COMMAND}`", crate::NO_NODES));
        }
        for (name, load) in self.loads.drain(..) {
            match output.builder.node_mut(&name) {
                Some(node) => node.live = load,
                None => output.skip("usage reading of an unknown node"),
            }
        }
    }
}

fn read_pod_row(line: u32, row: &str, (has_namespace, has_container): (bool, bool), output: &mut Output) -> Result<()> {
    let cells: Vec<&str> = row.split_ascii_whitespace().collect();
    // `--sum` ends the table with a rule and the totals.
    let is_total =
        cells.first().is_none_or(|first| first.starts_with('_') || (cells.len() <= 3 && millicores(first).is_some()));
    let mut cells = cells.into_iter();
    let mut name = |is_there: bool| Name::from(if is_there { cells.next().unwrap_or_default() } else { "" });
    let (namespace, pod, container) = (name(has_namespace), name(true), name(has_container));
    // kubectl always writes these units, so a figure without one has been cut short.
    let cpu = cells.next().and_then(millicores);
    let memory = cells.next().filter(|cell| cell.ends_with("Mi")).and_then(|cell| parse_quantity(MEMORY, cell).ok());
    match cpu.zip(memory) {
        Some((cpu, memory)) => output.add_pod_reading(PodReading { namespace, pod, container, cpu, memory })?,
        None if is_total => {}
        None => output.warn(Some(line), "unreadable-reading", "this row of `kubectl top pods` has no CPU and memory"),
    }
    Ok(())
}

fn millicores(cell: &str) -> Option<i64> {
    cell.strip_suffix('m')?.parse::<u32>().ok().map(i64::from)
}
