//! CubeSandbox: both node lists, and the master's and the Cubelet's configuration.

mod config;
mod node;

use nodefit_core::{Platform, Ratio};

use crate::error::{Result, quote};
use crate::format::{Format, Opening, Record, Section};
use crate::output::{Output, Purpose};
use crate::tree::Value;

pub(crate) struct Cube;

impl Format for Cube {
    fn opens(&self, line: &str) -> Option<Opening> {
        is_table_header(line).then_some(Opening::Output)
    }

    fn read_record(&mut self, record: Record, output: &mut Output) -> Result<bool> {
        if output.purpose == Purpose::Workloads {
            return Ok(false);
        }
        let value = record.value;
        let (ret, scheduler, quota) = (value.get("ret"), value.get("scheduler"), value.get("host").get("quota"));
        if value.get("InstanceID").exists() {
            node::read(value, output)?;
        } else if ret.get("ret_code").exists() {
            if ret.get("ret_code").text() != "200" {
                let message = format!("CubeMaster refused: {}", quote(ret.get("ret_msg").text()));
                output.gap(Some(ret.line()), "command-failed", &message);
            }
            value.get("data").children().try_for_each(|item| node::read(item, output))?;
        } else if config::is_master(scheduler) || quota.exists() {
            if scheduler.exists() {
                config::read_master(scheduler, output)?;
            }
            if quota.exists() {
                config::read_cubelet(quota, output)?;
            }
        } else {
            return Ok(false);
        }
        output.builder.facts.cube.get_or_insert_default();
        Ok(true)
    }

    fn read_text(&mut self, section: Section, output: &mut Output) -> Result<bool> {
        let is_table = section.text.lines().next().is_some_and(is_table_header);
        if is_table {
            let message = "CubeSandbox's table of nodes has no capacity figures; run `cubeopscli node list --json`, or \
                           before v0.7.0 `cubemastercli node list --json`";
            output.unusable(section.first_line, message);
        }
        Ok(is_table)
    }

    fn finish(&mut self, output: &mut Output) -> Result<()> {
        match output.builder.facts.cube {
            Some(_) => output.belongs_to(Platform::CubeSandbox, |node| node.cube.is_some()),
            None => Ok(()),
        }
    }
}

fn is_table_header(line: &str) -> bool {
    line.split_whitespace().take(2).eq(["NODE_ID", "NODE_IP"])
}

/// A whole number above zero. CubeSandbox takes zero and below to mean that a value is not set.
fn positive(value: Value) -> Result<Option<i64>> {
    Ok(value.integer::<i64>()?.filter(|&number| number > 0))
}

/// A decimal above zero, as a percentage or a share.
fn decimal(value: Value) -> Result<Option<Ratio>> {
    let text = value.text().trim_start_matches('+');
    let is_number = text.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'.' | b'-' | b'e'));
    match text.parse() {
        Ok(ratio) if is_number => Ok(Some(ratio)),
        // Zero, negative or vanishingly small.
        _ if is_number && (text.is_empty() || text.contains('-') || text.starts_with('0')) => Ok(None),
        _ => Err(value.expected("a number")),
    }
}
