//! Groups the planner's functions into parts, by the kinds of embed that run them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

/// A kind of embed, which is held to the download budget.
pub(crate) struct Embed {
    pub(crate) name: &'static str,
    pub(crate) first_answer: &'static str,
    /// The scenes of `web/rehearsal` whose functions it gets.
    scenes: &'static [&'static str],
}

const fn embed(name: &'static str, first_answer: &'static str, scenes: &'static [&'static str]) -> Embed {
    Embed { name, first_answer, scenes }
}

pub(crate) const EMBEDS: &[Embed] = &[
    embed("json", "a verdict on Kubernetes JSON", &["json"]),
    embed("scenario", "the same with a saved scenario", &["json", "scenario"]),
    embed("yaml", "the same with YAML or manifests", &["json", "yaml"]),
    embed("gzip", "gzipped files and manifests", &["json", "yaml", "gzip"]),
    embed("describe", "describe text and manifests", &["json", "yaml", "describe"]),
    embed("terminal", "a paste from a terminal", &["json", "terminal"]),
    embed("table", "tables", &["json", "table"]),
    embed("nomad", "Nomad JSON", &["json", "nomad"]),
    embed("cubesandbox", "CubeSandbox", &["json", "cubesandbox"]),
    embed("armada", "Armada", &["json", "armada"]),
    embed("calculator", "a calculator's nodes to buy", &["calculator"]),
    embed("calculator-and-cluster", "a calculator's verdict on JSON", &["json", "calculator-and-cluster"]),
];

/// Two groups become one if all kinds of embed together then download no more than this many needless instructions.
const WORTH_A_FILE: u64 = 5000;

/// What no scene ran is cut into parts of about this size, so that input unlike the rehearsal's costs little more.
const LEFT_OVER_SIZE: u64 = 45_000;

/// Sizes are in instructions.
pub(super) struct Function {
    pub(super) number: usize,
    pub(super) name: String,
    pub(super) size: u64,
}

/// A bit for each of [`EMBEDS`].
type Users = u32;

#[derive(Default)]
pub(super) struct Part {
    users: Users,
    size: u64,
    pub(super) functions: Vec<usize>,
}

impl Part {
    pub(super) fn is_for(&self, embed: usize) -> bool {
        self.users & (1 << embed) != 0
    }

    pub(super) fn is_for_any(&self) -> bool {
        self.users != 0
    }

    fn take(&mut self, function: &Function) {
        self.size += function.size;
        self.functions.push(function.number);
    }
}

/// The first part is what every embed needs, and the last ones what none does before its first answer.
/// `ran` has the numbers of each scene's functions.
pub(super) fn group(ran: &BTreeMap<String, BTreeSet<usize>>, functions: &[Function]) -> Result<Vec<Part>> {
    let mut users: BTreeMap<usize, Users> = BTreeMap::new();
    for (bit, embed) in EMBEDS.iter().enumerate() {
        for &scene in embed.scenes {
            let functions = ran.get(scene).with_context(|| format!("the rehearsal has no scene {scene}"))?;
            functions.iter().for_each(|&function| *users.entry(function).or_default() |= 1 << bit);
        }
    }
    let mut by_name: Vec<_> = functions.iter().collect();
    by_name.sort_by_key(|function| module_of(&function.name));
    let (mut parts, mut unused) = (BTreeMap::<Users, Part>::new(), Vec::<Part>::new());
    for function in by_name {
        if let Some(&users) = users.get(&function.number) {
            parts.entry(users).or_insert(Part { users, ..Part::default() }).take(function);
            continue;
        }
        if unused.last().is_none_or(|part| part.size >= LEFT_OVER_SIZE) {
            unused.push(Part::default());
        }
        unused.last_mut().into_iter().for_each(|part| part.take(function));
    }
    let mut parts = merge_small(parts.into_values().collect());
    parts.sort_by_key(|part| std::cmp::Reverse((part.users.count_ones(), part.size)));
    parts.extend(unused);
    Ok(parts)
}

/// Sorts a function beside those that it works with: by the first of our own paths in its name, if there is one.
fn module_of(name: &str) -> &str {
    name.find("nodefit_").map_or(name.trim_start_matches(['<', '&']), |at| &name[at..])
}

fn merge_small(mut parts: Vec<Part>) -> Vec<Part> {
    let waste = |one: &Part, other: &Part| one.size * u64::from((other.users & !one.users).count_ones());
    loop {
        let pairs = (0..parts.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let cheapest = pairs.map(|(a, b)| (waste(&parts[a], &parts[b]) + waste(&parts[b], &parts[a]), a, b)).min();
        let Some((_, kept, gone)) = cheapest.filter(|&(waste, ..)| waste <= WORTH_A_FILE) else { return parts };
        let gone = parts.remove(gone);
        let kept = &mut parts[kept];
        (kept.users, kept.size) = (kept.users | gone.users, kept.size + gone.size);
        kept.functions.extend(gone.functions);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_function_gets_a_part_and_a_small_one_joins_another() {
        let scenes = EMBEDS.iter().flat_map(|embed| embed.scenes);
        let mut ran: BTreeMap<_, _> = scenes.map(|scene| (scene.to_string(), BTreeSet::from([0]))).collect();
        ran.extend([("nomad".into(), [0, 1].into()), ("table".into(), [0, 2].into())]);
        let function = |(number, size)| Function { number, name: String::new(), size };
        let parts = group(&ran, &[(0, 90_000), (1, 50_000), (2, 10), (3, 10)].map(function)).unwrap();
        assert_eq!(parts.iter().map(|part| part.functions.len()).collect::<Vec<_>>(), [2, 1, 1]);
        let users =
            |part: &Part| (0..EMBEDS.len()).filter(|&at| part.is_for(at)).map(|at| EMBEDS[at].name).collect::<Vec<_>>();
        assert_eq!([users(&parts[1]), users(&parts[2])], [vec!["nomad"], vec![]]);
    }
}
