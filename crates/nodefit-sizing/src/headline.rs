use crate::{Outcome, SizeOption, SizingReport};

/// What to buy, as one sentence. A planned count that falls short is said first.
pub(crate) fn headline(report: &SizingReport) -> String {
    let (mut purchases, mut plan) = (Vec::new(), String::new());
    for ranking in report.rankings() {
        let for_pool = ranking.pool.map(|name| format!(" for {name}")).unwrap_or_default();
        let Some(SizeOption { recommended_nodes: nodes, instance, estimate, planned, .. }) = ranking.options.first()
        else {
            return match ranking.unfit.first() {
                Some(unfit) if report.provider.is_none() => {
                    format!("This node does not work{for_pool}: {}.", unfit.message)
                }
                Some(unfit) => format!("No instance type works{for_pool}. On {}, {}.", unfit.instance, unfit.message),
                None => format!("No instance type works{for_pool}."),
            };
        };
        if let Some(planned) = planned.as_ref().filter(|planned| planned.outcome != Outcome::Enough) {
            let doubt = if planned.outcome == Outcome::ProvedImpossible { "is too few" } else { "may be too few" };
            plan += &format!("The planned count of {}{for_pool} {doubt}. ", planned.nodes);
        }
        purchases.push(match (estimate, nodes) {
            (true, _) => format!("{nodes} × {instance}{for_pool}"),
            (false, 1) => format!("1 node{for_pool}"),
            (false, _) => format!("{nodes} nodes{for_pool}"),
        });
    }
    format!("{plan}Buy {}.", purchases.join(", "))
}
