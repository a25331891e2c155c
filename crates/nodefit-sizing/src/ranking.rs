//! Orders instance types: by cost where the price is known, and after those by waste. Types on which
//! a planned count is not enough come last.

use nodefit_core::{HOURS_A_MONTH, Ratio, Resources};

use crate::option::Sizing;
use crate::{Outcome, SizeOption, Unfit};

pub(crate) fn monthly_cost_cents(hourly_price: Option<Ratio>, nodes: u64) -> Option<i64> {
    hourly_price.map(|price| price.times_up(nodes as i64 * HOURS_A_MONTH * 100))
}

/// All resources as one number of millicores.
pub(crate) fn worth(amounts: &Resources) -> i128 {
    nodefit_core::worth(|resource| amounts.amount(resource)).into()
}

pub(crate) fn waste_percent(size: &Resources, nodes: u64, requested: &Resources) -> u32 {
    let bought = (worth(size) * i128::from(nodes)).max(1);
    ((bought - worth(requested)).max(0) * 100 / bought) as u32
}

fn advertised(option: &SizeOption) -> Resources {
    option.ledger.iter().map(|line| (&line.resource, line.advertised)).collect()
}

pub(crate) fn rank(results: impl Iterator<Item = Sizing>) -> (Vec<SizeOption>, Vec<Unfit>) {
    let (mut options, mut unfit) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(option) => options.push(option),
            Err(refusal) => unfit.push(refusal),
        }
    }
    options.sort_by_cached_key(|option| {
        let bought = worth(&advertised(option)) * i128::from(option.recommended_nodes);
        // At the same cost, more and smaller nodes lose less to one failure.
        let nodes = std::cmp::Reverse(option.recommended_nodes);
        let misses_plan = option.planned.as_ref().is_some_and(|plan| plan.outcome != Outcome::Enough);
        (misses_plan, option.monthly_cost_cents.unwrap_or(i64::MAX), bought, nodes, option.instance.clone())
    });
    unfit.sort_by_cached_key(|unfit| (unfit.shortfall_permille, unfit.instance.clone()));
    (options, unfit)
}

/// Several pools on one instance type, as one option. `requested` is what they ask for together.
pub(crate) fn sum(pools: &[Sizing], requested: &Resources) -> Sizing {
    let options = pools.iter().map(|pool| pool.as_ref().map_err(Unfit::clone)).collect::<Result<Vec<_>, _>>()?;
    let mut total = options[1..].iter().fold(options[0].clone(), |total, next| add(total, next));
    total.monthly_cost_cents = monthly_cost_cents(total.hourly_price, total.recommended_nodes);
    total.waste_percent = waste_percent(&advertised(&total), total.recommended_nodes, requested);
    Ok(total)
}

fn add(mut total: SizeOption, next: &SizeOption) -> SizeOption {
    let best_case = |option: &SizeOption| option.nodes_if_more_memory.unwrap_or(option.recommended_nodes);
    let if_more_memory = best_case(&total) + best_case(next);
    let mut stranded = Resources::from(&total.stranded);
    stranded.add(&Resources::from(&next.stranded));
    total.minimum_nodes += next.minimum_nodes;
    total.lower_bound += next.lower_bound;
    total.recommended_nodes += next.recommended_nodes;
    total.nodes_by_totals += next.nodes_by_totals;
    total.layout.extend_from_slice(&next.layout);
    total.density.extend_from_slice(&next.density);
    SizeOption {
        basis: total.basis.max(next.basis),
        nodes_if_more_memory: (if_more_memory < total.recommended_nodes).then_some(if_more_memory),
        stranded: (&stranded).into(),
        near_misses: Vec::new(),
        planned: None,
        after_node_loss: None,
        ..total
    }
}
