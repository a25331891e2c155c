use nodefit_calculator::Calculation;

use crate::Table;

/// A calculator's inputs and formulas, each with its result.
pub fn working(calculation: &Calculation) -> Table {
    let mut table = Table::new(&["Step", "Working", "Result"]);
    for step in &calculation.steps {
        table.row(vec![step.label.clone(), step.working.clone(), step.result.clone()]);
    }
    table
}
