//! HCL expressions that would panic, wrap or run away if evaluated as they stand.

use crate::support::*;

fn job(locals: &str, count: &str) -> String {
    format!("locals {{\n{locals}\n}}\njob \"a\" {{\ngroup \"g\" {{\ncount = {count}\ntask \"t\" {{}}\n}}\n}}\n")
}

#[test]
fn arithmetic_keeps_its_order_and_its_values() {
    for (count, replicas) in [
        ("1 + 2 * 3", 7),
        ("10 - 2 - 3", 5),
        ("(1 + 2) * 7 % 4", 1),
        ("local.n / 2 > 1 + 1 ? local.n * \"2\" : 1", 12),
        ("[for x in [1, 2]: x * local.n][1]", 12),
        ("length(split(\",\", \"%{ for x in [1, local.n] }${x + 1},%{ endfor }\"))", 3),
    ] {
        assert_eq!(workloads(&job("n = 6", count))[0].replicas, replicas, "{count}");
    }
}

#[test]
fn arithmetic_never_panics_or_wraps() {
    for count in ["1 / 0", "5 % 0", "1e308 * 1e308", "\"${1 / 0}\""] {
        assert_contains(workload_error(&job("", count)), "divides by zero, or its result is too large");
    }
    for count in ["0 - 18446744073709551615", "18446744073709551615 + 1"] {
        assert_contains(workload_error(&job("", count)), "line 6: \"count\"");
    }
}

#[test]
fn runaway_expressions_meet_the_limit() {
    let loops = (0..10).fold("1".to_owned(), |body, _| format!("[for x in [1, 2, 3, 4, 5, 6, 7, 8, 9]: {body}]"));
    let long = format!("long = \"{}\"", "x".repeat(60_000));
    let copies: String = (0..9000).map(|index| format!("\ncopy{index} = local.long")).collect();
    let dynamic = |kind: &str, body: &str| {
        format!("dynamic \"{kind}\" {{\nfor_each = local.turns\nlabels = [\"x\"]\ncontent {{\n{body}\n}}\n}}")
    };
    let blocks = dynamic("group", &dynamic("task", ""));
    for text in [
        job("", &format!("length({loops})")),
        job(&long, "join(local.long, split(\"\", local.long))"),
        job(&(long + &copies), "1"),
        format!("locals {{\nturns = [{}]\n}}\njob \"a\" {{\n{blocks}\n}}\n", "1,".repeat(900)),
    ] {
        assert_contains(workload_error(&text), "limit on work on HCL expressions");
    }
}

#[test]
fn operators_before_brackets_at_many_levels_are_refused_before_the_parser_retries_them() {
    let job = format!("job \"j\" {{}}\nx = {}", "a + a + {\n".repeat(30));
    assert!(nodefit_import::convert_hcl(job.as_bytes()).unwrap_err().contains("nested more deeply"));
}
