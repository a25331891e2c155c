//! CubeSandbox: both node lists, and the master's and the Cubelet's configuration.

mod config;
mod node;

use nodefit_core::{PODS, Platform, QuantityError, Ratio, parse_quantity};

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
            if ret.get("ret_code").integer()? != Some(200_i64) {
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

/// CubeSandbox accepts any finite ratio above zero. One beyond what nodefit holds is taken at the nearest that it does.
fn ratio(value: Value) -> Option<Ratio> {
    const MILLION: i64 = 1_000_000;
    let (digits, power) = value.text().split_once(['e', 'E']).unwrap_or((value.text(), "0"));
    let millionths = match parse_quantity(PODS, &format!("{digits}e{}", power.parse::<i16>().ok()?.checked_add(6)?)) {
        Err(QuantityError::TooLarge(_)) => i64::MAX,
        parsed => parsed.ok()?,
    };
    let held = millionths.min(MILLION * MILLION);
    format!("{}.{:06}", held / MILLION, held % MILLION).parse().ok()
}

/// A decimal above zero, as a percentage or a share. Zero and below are not set.
fn decimal(value: Value) -> Result<Option<Ratio>> {
    let is_unset = matches!(parse_quantity(PODS, value.text()), Ok(0) | Err(QuantityError::Negative(_)));
    match ratio(value) {
        None if !is_unset && (value.has_children() || !value.text().is_empty()) => Err(value.expected("a number")),
        ratio => Ok(ratio),
    }
}
