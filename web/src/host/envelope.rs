//! The attributes that set one figure each, such as `cpu="2"`.

use nodefit_core::{CPU, MAX_REPLICAS, MEMORY, Platform, Ratio, Scenario, Workload, parse_typed};

pub(super) fn apply(scenario: &mut Scenario, platform: Platform, name: &str, value: &str) -> Result<(), String> {
    set(scenario, platform, name, value).map_err(|cause| format!("The {name} attribute cannot be used: {cause}"))
}

fn set(scenario: &mut Scenario, platform: Platform, name: &str, value: &str) -> Result<(), String> {
    let ratio = || value.parse::<Ratio>().map(Some).map_err(|error| error.to_string());
    match name {
        "cpu-ratio" => scenario.policy.cpu_ratio = ratio()?,
        "memory-ratio" => scenario.policy.memory_ratio = ratio()?,
        CPU | MEMORY => {
            let amount = parse_typed(name, value, platform).map_err(|error| error.to_string())?;
            focused(scenario).requests.set(name, amount);
        }
        _ => {
            let count = value.trim().parse().ok().filter(|count| (1..=MAX_REPLICAS).contains(count));
            focused(scenario).replicas =
                count.ok_or_else(|| format!("\"{value}\" is not a whole number from 1 to {MAX_REPLICAS}"))?;
        }
    }
    Ok(())
}

fn focused(scenario: &mut Scenario) -> &mut Workload {
    if scenario.workloads.is_empty() {
        scenario.workloads.push(Workload::default());
    }
    let at = scenario.focus_position();
    &mut scenario.workloads[at]
}
