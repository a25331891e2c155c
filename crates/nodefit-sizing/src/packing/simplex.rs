//! A dense revised simplex with one row a workload, for column generation.
//!
//! The general solvers that build for wasm neither give dual values nor take a new column, and those two steps are
//! all that is needed here.

use super::budget::Budget;

/// The basis takes the square of this in memory. Larger problems get only the quick bounds.
pub(super) const MAX_ROWS: usize = 400;
/// The integer weight of a whole node.
pub(super) const WHOLE: u64 = 1 << 28;
/// A pattern must beat [`WHOLE`] by this much to be worth a pivot.
pub(super) const NOISE: u64 = WHOLE >> 18;
const EPSILON: f64 = 1e-9;

/// The linear program over node patterns: the fewest nodes that hold at least the pods given, or the most nodes
/// that hold at most them.
pub(super) struct Simplex {
    inverse: Vec<Vec<f64>>,
    /// The pattern in each basis position; `None` for a slack.
    basis: Vec<Option<Vec<u32>>>,
    amounts: Vec<f64>,
    /// A slack's coefficient in its row.
    slack: f64,
}

impl Simplex {
    /// Starts from nodes that each hold `alone[i]` pods of one item.
    pub(super) fn fewest_nodes(wanted: &[u32], alone: &[u32]) -> Self {
        let mut program = Self { slack: -1.0, ..Self::most_nodes(wanted) };
        for (row, &count) in alone.iter().enumerate() {
            let mut pattern = vec![0; wanted.len()];
            pattern[row] = count.max(1);
            program.inverse[row][row] /= f64::from(pattern[row]);
            program.amounts[row] /= f64::from(pattern[row]);
            program.basis[row] = Some(pattern);
        }
        program
    }

    /// Starts from no nodes.
    pub(super) fn most_nodes(available: &[u32]) -> Self {
        let rows = available.len();
        Self {
            inverse: (0..rows).map(|row| (0..rows).map(|column| f64::from(row == column)).collect()).collect(),
            basis: vec![None; rows],
            amounts: available.iter().copied().map(f64::from).collect(),
            slack: 1.0,
        }
    }

    /// The patterns in use, each with its fractional number of nodes.
    pub(super) fn patterns(&self) -> impl Iterator<Item = (&[u32], f64)> {
        let used = self.basis.iter().zip(&self.amounts).filter(|(_, amount)| **amount > EPSILON);
        used.filter_map(|(pattern, &amount)| Some((pattern.as_deref()?, amount)))
    }

    pub(super) fn nodes(&self) -> f64 {
        self.patterns().map(|(_, amount)| amount).sum()
    }

    /// Each pod's dual value as an integer share of [`WHOLE`], after pivoting away negative ones.
    pub(super) fn weights(&mut self, budget: &mut Budget) -> Vec<u64> {
        let rows = self.basis.len();
        loop {
            budget.spend(1 + rows * rows / 8);
            let mut duals = vec![0.0; rows];
            for (row, _) in self.inverse.iter().zip(&self.basis).filter(|(_, pattern)| pattern.is_some()) {
                duals.iter_mut().zip(row).for_each(|(dual, value)| *dual += value);
            }
            let negative = duals.iter().position(|&dual| dual < -EPSILON).filter(|_| !budget.is_spent());
            let direction = negative.map(|column| self.inverse.iter().map(|row| row[column] * self.slack).collect());
            if !direction.is_some_and(|direction: Vec<f64>| self.pivot(&direction, None)) {
                return duals.iter().map(|dual| (dual.clamp(0.0, 1.0) * WHOLE as f64).round() as u64).collect();
            }
        }
    }

    /// Brings a pattern into the basis. False if rounding errors prevent it.
    pub(super) fn enter(&mut self, pattern: &[u32]) -> bool {
        let along = |row: &Vec<f64>| row.iter().zip(pattern).map(|(value, &count)| value * f64::from(count)).sum();
        let direction: Vec<f64> = self.inverse.iter().map(along).collect();
        self.pivot(&direction, Some(pattern.to_vec()))
    }

    fn pivot(&mut self, direction: &[f64], entering: Option<Vec<u32>>) -> bool {
        let ratio = |row: usize| self.amounts[row] / direction[row];
        let leaving = (0..direction.len())
            .filter(|&row| direction[row] > EPSILON)
            .min_by(|&a, &b| ratio(a).total_cmp(&ratio(b)).then(direction[b].total_cmp(&direction[a])));
        let Some(leaving) = leaving else { return false };
        let amount = ratio(leaving);
        let pivot_row: Vec<f64> = self.inverse[leaving].iter().map(|value| value / direction[leaving]).collect();
        for ((row, left), &factor) in self.inverse.iter_mut().zip(&mut self.amounts).zip(direction) {
            row.iter_mut().zip(&pivot_row).for_each(|(value, pivot)| *value -= factor * pivot);
            *left = (*left - factor * amount).max(0.0);
        }
        (self.inverse[leaving], self.amounts[leaving], self.basis[leaving]) = (pivot_row, amount, entering);
        true
    }
}

pub(super) fn weigh(weights: &[u64], counts: &[u32]) -> u128 {
    weights.iter().zip(counts).map(|(&weight, &count)| u128::from(weight * u64::from(count))).sum()
}
