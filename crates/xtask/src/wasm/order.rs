//! Orders a module's functions so that gzip, which looks back only 32 KB, finds each one's likenesses.

use std::collections::{BTreeSet, HashMap, VecDeque};

use anyhow::Result;
use walrus::Module;

/// Bytes in a run that counts as a likeness.
const RUN: usize = 6;
/// A run in more functions than this is always within reach.
const COMMON: usize = 40;
const WINDOW: usize = 16_000;

/// Names each function by its place in the order, for `wasm-opt --reorder-functions-by-name`.
pub(super) fn name_by_likeness(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut bodies = Vec::new();
    for payload in wasmparser::Parser::new(0).parse_all(wasm) {
        if let wasmparser::Payload::CodeSectionEntry(body) = payload? {
            bodies.push(body.as_bytes());
        }
    }
    let mut module = Module::from_buffer(wasm)?;
    let ids: Vec<_> = module.funcs.iter_local().map(|(id, _)| id).collect();
    for (place, function) in order(&bodies).into_iter().enumerate() {
        module.funcs.get_mut(ids[function]).name = Some(format!("{place:06}"));
    }
    Ok(module.emit_wasm())
}

/// Takes next, each time, the body with the largest share of its runs in the window.
fn order(bodies: &[&[u8]]) -> Vec<usize> {
    let runs: Vec<BTreeSet<&[u8]>> = bodies.iter().map(|body| body.windows(RUN).collect()).collect();
    let mut holders: HashMap<&[u8], (Vec<usize>, i64)> = HashMap::new();
    for (body, runs) in runs.iter().enumerate() {
        runs.iter().for_each(|run| holders.entry(run).or_default().0.push(body));
    }
    holders.retain(|_, (bodies, _)| bodies.len() <= COMMON);

    let mut in_window = vec![0_i64; bodies.len()];
    let mut shift = |body: usize, change: i64, in_window: &mut [i64]| {
        for run in &runs[body] {
            let Some((holders, count)) = holders.get_mut(run) else { continue };
            let appeared = i64::from(*count + change > 0) - i64::from(*count > 0);
            *count += change;
            holders.iter().for_each(|&holder| in_window[holder] += appeared);
        }
    };
    let (mut left, mut placed): (Vec<_>, Vec<_>) = ((0..bodies.len()).collect(), Vec::new());
    let (mut window, mut window_bytes) = (VecDeque::new(), 0);
    let share = |body: usize, in_window: &[i64]| in_window[body] * 10_000 / (runs[body].len() as i64 + 20);
    while let Some(at) = (0..left.len()).max_by_key(|&at| share(left[at], &in_window)) {
        let body = left.swap_remove(at);
        placed.push(body);
        shift(body, 1, &mut in_window);
        window.push_back(body);
        window_bytes += bodies[body].len();
        while let Some(&oldest) = window.front().filter(|&&oldest| window_bytes - bodies[oldest].len() > WINDOW) {
            window.pop_front();
            shift(oldest, -1, &mut in_window);
            window_bytes -= bodies[oldest].len();
        }
    }
    placed
}

#[cfg(test)]
mod tests {
    #[test]
    fn bodies_that_are_alike_become_neighbours() {
        let bodies: [&[u8]; 4] =
            [b"the first kind, 1", b"SOMETHING ELSE: 2", b"the first kind, 3", b"SOMETHING ELSE: 4"];
        let order = super::order(&bodies);
        assert_eq!((order.len(), order[0] % 2, order[2] % 2), (4, order[1] % 2, order[3] % 2));
    }
}
