//! The checks that stand beside a verdict.

use nodefit_core::{Check, CheckName, CheckState, Summary};

use crate::Page;

/// Each check's state, then the working of those that have something to tell.
pub(crate) fn write_checks(page: &mut Page, summary: &Summary) {
    let states = summary.checks.iter().map(|check| format!("{}: {}", check.name.label(), check.state.label()));
    page.heading("Checks").list(states.collect());
    for check in summary.checks.iter().filter(|check| has_working(check)) {
        page.heading(&format!("{} check", check.name.label())).list(check.working.clone());
        if let Some(command) = &check.command {
            page.paragraph("Add what this prints to the snapshot:").code("sh", command);
        }
        let offers = check.assumptions.iter();
        page.list(
            offers.map(|it| format!("To assume it, give --assume {}: {}.", it.as_str(), it.statement())).collect(),
        );
    }
}

fn has_working(check: &Check) -> bool {
    match (check.name, check.state) {
        (_, CheckState::Unknown) => true,
        // The rest of the report is the nodes' working.
        (CheckName::Nodes, _) | (CheckName::Manifest, CheckState::Passed) => false,
        (_, state) => matches!(state, CheckState::Passed | CheckState::Failed),
    }
}
