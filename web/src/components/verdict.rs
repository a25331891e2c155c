//! The verdict: one plain sentence, its figures and reasons, and remedies that apply with a click.

use nodefit_core::{
    Answer, CPU, Gate, MEMORY, Platform, PoolOutcome, Ratio, Ratios, Resources, Summary, Verdict, describe_containers,
    manifest_floor,
};
use nodefit_render::phrase;
use yew::prelude::*;

use super::banner::{Banner, no_answer, what_if_mark};
use super::consequences::consequences;
use super::{
    checks, reason_tally, reasons_by_node, remedy_button, remedy_buttons, remedy_list, section, tone, warnings,
};
use crate::page::Page;
use crate::state::units::readable;
use crate::state::{Action, MOST_DISPLACED, View, edits, workloads};
use crate::ui::{self, Tone, div};

/// The verdict on the workload. A what-if never gives a yes without today's verdict beside it.
pub(crate) fn status(page: &Page) -> Html {
    if let Some(banner) = no_answer(page) {
        return banner;
    }
    let Some(summary) = page.answer().map(Answer::summary) else { return Html::default() };
    let (verdict, max_replicas, is_sample) = (summary.verdict, summary.max_replicas, page.is_sample());
    if page.is_only_sizing() {
        let headline = "The nodes to buy need no cluster. Paste your own for its verdict.";
        let label = verdict.label();
        return html! { <Banner tone={Tone::Unknown} {label} {headline} {verdict} {max_replicas} {is_sample} /> };
    }
    html! {
        <Banner
            tone={tone(verdict)}
            label={verdict.label()}
            headline={summary.headline.clone()}
            detail={summary.detail.clone()}
            {verdict}
            {max_replicas}
            today={(summary.verdict_today != verdict).then_some(summary.verdict_today)}
            is_what_if={page.has_what_ifs()}
            {is_sample}
            sticks=true
        />
    }
}

pub(crate) fn verdict_card(page: &Page) -> Html {
    let Some(answer) = page.answer().filter(|_| !page.is_only_sizing()) else { return Html::default() };
    let summary = answer.summary();
    // The banner has already said why a verdict is unverified.
    let unsaid: Vec<_> = summary.warnings.iter().filter(|it| !summary.detail.contains(&it.message)).cloned().collect();
    let details = ui::fragment(vec![
        checks::workings(page, summary),
        warnings(&unsaid),
        checks::ways_to_settle(page, summary),
        open_questions(page, summary),
        remedies(page, summary),
        consequences(page, summary),
        ui::when(summary.verdict != Verdict::Fits && summary.reasons != Default::default(), &|| reasons(page, summary)),
    ]);
    html! {
        <section class="card stack verdict" aria-label="Verdict">
            <h2 class="unseen">{ "Verdict" }</h2>
            <div class="overview">
                if summary.workloads.is_empty() {
                    { displacement_figures(summary) }
                } else {
                    { figures(page, answer) }
                }
                { actions(page) }
            </div>
            { checks::row(page, summary) }
            <Still holds={page.state.holds_chart} {details} />
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct StillProps {
    holds: bool,
    details: Html,
}

/// The details change in height, so they wait, dimmed, while the chart below them is being dragged.
#[function_component]
fn Still(props: &StillProps) -> Html {
    let shown = use_mut_ref(Html::default);
    if !props.holds {
        *shown.borrow_mut() = props.details.clone();
    }
    div(if props.holds { "stack stale" } else { "stack" }, vec![shown.borrow().clone()])
}

/// What no snapshot can show, so the user is asked.
fn open_questions(page: &Page, summary: &Summary) -> Html {
    let unused = |pool: &PoolOutcome| {
        let name = pool.name.clone();
        let answer = page.edit(move |scenario| edits::assume_unused(scenario, &name));
        remedy_button(&format!("No {} are in use", pool.name), Some(answer))
    };
    let mut answers: Vec<_> = summary.pools.iter().filter(|pool| pool.used.is_none()).map(unused).collect();
    if summary.warnings.iter().any(|warning| warning.code == "already-running") {
        let cluster = page.state.work.cluster.clone();
        let answer = page.edit(move |scenario| workloads::replace_running(scenario, &cluster.names().running));
        answers.push(remedy_button("It replaces what is running", Some(answer)));
    }
    if answers.is_empty() { Html::default() } else { section("If you know", vec![remedy_list(answers)]) }
}

fn figures(page: &Page, answer: &Answer) -> Html {
    let summary = answer.summary();
    let absent = if summary.max_replicas.is_some() { "none" } else { phrase::UNKNOWN };
    let ceiling = |name, resource| {
        let Some(side) = summary.ceiling.side(resource) else { return ui::figure(name, absent) };
        let side = manifest_floor(resource, side);
        html! {
            <div class="figure">
                <span>{ name }</span>
                <strong>{ readable(summary.platform, resource, side) }</strong>
                if summary.platform != Platform::Nomad || resource != CPU {
                    <small title="As a manifest has it">
                        { summary.platform.show_exact(resource, side) }
                        { summary.ceiling_gates.get(resource).copied().and_then(set_by).map(|words| format!(", {words}")) }
                    </small>
                }
            </div>
        }
    };
    html! {
        <div class="figures">
            <div class="figure">
                <span>{ "Most replicas" }</span>
                <strong>{ summary.max_replicas.map_or(absent.into(), |most| most.to_string()) }</strong>
                { summary.stopped_by.and_then(set_by).map(|words| ui::text("small", "", &words)) }
                if page.has_what_ifs() {
                    { what_if_mark() }
                }
            </div>
            { ui::figure("Feasible nodes", &format!("{} of {}", answer.feasible_count(), answer.node_count())) }
            { ceiling("CPU ceiling", CPU) }
            { ceiling("Memory ceiling", MEMORY) }
        </div>
    }
}

/// Names the gate that binds a figure, unless it is the usual one.
fn set_by(gate: Gate) -> Option<String> {
    (gate != Gate::Nodes).then(|| format!("by {}", gate.label()))
}

fn displacement_figures(summary: &Summary) -> Html {
    let (moved, pending) = summary.displaced.as_ref().map_or((0, 0), |pods| (pods.moved.len(), pods.pending.len()));
    let known =
        |pods: usize| if summary.verdict == Verdict::Unverified { phrase::UNKNOWN.into() } else { pods.to_string() };
    html! {
        <div class="figures">
            { ui::figure("Pods that move", &known(moved)) }
            { ui::figure("Pods with no node", &known(pending)) }
        </div>
    }
}

fn actions(page: &Page) -> Html {
    let work = page.asked.clone();
    let markdown = move || match work.cluster.planner.report(&work.scenario) {
        Ok(report) => nodefit_render::check(&report).heading("Input").list(work.cluster.summary.lines()).markdown(),
        Err(error) => error.to_string(),
    };
    let pin = || {
        let outcome = page.outcome.clone();
        let summary = move || Some(Box::new(outcome.as_ref().as_ref().ok()?.summary().clone()));
        ui::button("Pin to compare", "small", page.act(move || Action::Pin(summary())))
    };
    let can_pin = page.shows("compare", false) && page.view() != Some(View::Changes);
    div("row", vec![ui::when(can_pin, &pin), page.copy_button("Copy as Markdown", markdown)])
}

fn remedies(page: &Page, summary: &Summary) -> Html {
    let advice = page.advice.borrow();
    let (fixes, are_current) = (&advice.fixes.value, advice.fixes.is_for(&page.asked));
    let overcommit = |&Ratios { cpu, memory }: &Ratios| {
        let apply = page.edit(move |scenario| {
            (scenario.policy.cpu_ratio, scenario.policy.memory_ratio) = (Some(cpu), Some(memory))
        });
        let raised = [("CPU", cpu), ("memory", memory)].into_iter().filter(|(_, ratio)| *ratio != Ratio::ONE);
        let raised: Vec<_> = raised.map(|(name, ratio)| format!("{name} ×{ratio}")).collect();
        remedy_button(&format!("Try the smallest ratio that fits: {}", raised.join(", ")), are_current.then_some(apply))
    };
    // Only CubeSandbox has a ratio that an operator can set.
    let ratio_is_real = summary.platform == Platform::CubeSandbox;
    let ratio = fixes.smallest_ratio.as_ref().map(overcommit);
    let real_ratio = ratio.clone().filter(|_| ratio_is_real);
    let has_any = !fixes.remedies.is_empty() || real_ratio.is_some();
    let list = || {
        let buttons = vec![remedy_buttons(page, &fixes.remedies, are_current), real_ratio.clone().unwrap_or_default()];
        section("Remedies", vec![remedy_list(buttons)])
    };
    let what_if = || {
        let why = ui::hint(&format!("{} has no such setting.", summary.platform.name()));
        let offer = remedy_list(vec![ratio.clone().unwrap_or_default(), why]);
        section("Only as a what-if", vec![div("only-what-if", vec![offer])])
    };
    let skipped = || {
        let why = format!("The what-ifs move over {MOST_DISPLACED} pods, so the page does not try remedies.");
        section("Remedies", vec![ui::hint(&format!("{why} The nodefit command does."))])
    };
    let is_short = summary.verdict != Verdict::Fits;
    ui::fragment(vec![
        ui::when(is_short && has_any, &list),
        ui::when(is_short && !ratio_is_real && ratio.is_some(), &what_if),
        ui::when(is_short && fixes.are_skipped, &skipped),
        make_it_real(page, summary),
    ])
}

fn make_it_real(page: &Page, summary: &Summary) -> Html {
    let Some(lower) = &summary.requests_today else { return Html::default() };
    let requests = Resources::from(lower);
    let apply = page.edit(move |scenario| {
        scenario.policy = scenario.policy.today();
        scenario.focused_mut().into_iter().for_each(|workload| workload.requests.overlay(&requests));
    });
    let label = match summary.containers_today.as_slice() {
        [] => format!("Request {}, with no ratio", phrase::requests(summary.platform, lower)),
        containers => format!("Shrink {}, with no ratio", describe_containers(summary.platform, containers)),
    };
    section("To make it real", vec![remedy_list(vec![remedy_button(&label, Some(apply))])])
}

fn reasons(page: &Page, summary: &Summary) -> Html {
    let (platform, digest) = (summary.platform, &summary.reasons);
    let message = summary.scheduler_message.iter().map(|message| ui::code_block("Scheduler message", message));
    let by_node = || page.disclosure("Reasons by node", false, &|| reasons_by_node(platform, digest));
    ui::fragment(vec![
        section("Reasons", vec![reason_tally(platform, digest), ui::fragment(message.collect())]),
        ui::when(!digest.nodes.is_empty(), &by_node),
    ])
}
