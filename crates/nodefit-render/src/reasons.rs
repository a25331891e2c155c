//! Why nodes refuse: a tally, at most 50 nodes, and a count of the rest.

use nodefit_core::{Platform, ReasonDigest, Tally};

use crate::{Page, count};

pub(crate) fn write_tally(page: &mut Page, platform: Platform, digest: &ReasonDigest) {
    if let Some(main) = &digest.main {
        page.paragraph(&format!("As a whole: {}.", main.describe(platform)));
    }
    if !digest.tally.is_empty() {
        page.paragraph(&format!("In all: {}.", tally(platform, &digest.tally)));
    }
}

pub(crate) fn write(page: &mut Page, platform: Platform, digest: &ReasonDigest) {
    write_tally(page, platform, digest);
    let lines = digest.nodes.iter().map(|node| format!("{}: {}", node.name, describe(platform, &node.reasons)));
    page.list(lines.collect());
    if digest.omitted_nodes > 0 {
        page.paragraph(&omitted(platform, digest));
    }
}

/// A sentence that counts the nodes beyond the first 50, and their reasons.
pub fn omitted(platform: Platform, digest: &ReasonDigest) -> String {
    format!("{} omitted: {}.", count(digest.omitted_nodes, "node"), tally(platform, &digest.omitted))
}

/// All of one node's reasons.
pub fn describe(platform: Platform, reasons: &[nodefit_core::Reason]) -> String {
    reasons.iter().map(|reason| reason.describe(platform)).collect::<Vec<_>>().join("; ")
}

fn tally(platform: Platform, tallies: &[Tally]) -> String {
    let part = |tally: &Tally| format!("{} on {}", tally.label(platform), count(tally.nodes, "node"));
    tallies.iter().map(part).collect::<Vec<_>>().join("; ")
}
