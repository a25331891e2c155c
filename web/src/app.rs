//! The frame: inputs on the left, the answer on the right.

use std::rc::Rc;

use nodefit_core::Platform;
use yew::prelude::*;

use crate::components::ceiling::ceiling_card;
use crate::components::cluster::cluster_card;
use crate::components::compare::compare_card;
use crate::components::header::{header, problem};
use crate::components::intake::drop_zone;
use crate::components::nodes::Nodes;
use crate::components::policy::policy_card;
use crate::components::priorities::priorities_card;
use crate::components::readiness::{READINESS, readiness_card};
use crate::components::resilience::ResilienceCard;
use crate::components::tabs::{Tab, tabs};
use crate::components::verdict::{status, verdict_card};
use crate::components::what_if::what_if_card;
use crate::components::workload::workload_card;
use crate::deferred::{use_advice, use_calm_renders};
use crate::host::{AppProps, Incoming};
use crate::loader::{Loader, Target, use_loader};
use crate::page::{Page, Parts};
use crate::state::{Action, COMPARE, Cluster, HAND_OVER, Origin, SIZING, State};
use crate::ui::{self, div};
use crate::{calculator, handover, sizing};

const TABS: &[Tab] = &[
    Tab { label: "Room", shown: |page| asks(page, "ceiling") || asks(page, "nodes"), view: room },
    Tab {
        label: "Priorities",
        shown: |page| asks(page, "priorities") && page.platform() != Platform::CubeSandbox,
        view: priorities_card,
    },
    Tab {
        label: "Upgrade",
        shown: |page| asks(page, "upgrade") && page.platform() == Platform::CubeSandbox,
        view: crate::platforms::upgrade_card,
    },
    Tab { label: READINESS, shown: |page| asks(page, "readiness"), view: readiness_card },
    Tab {
        label: "Resilience",
        shown: |page| asks(page, "resilience") && page.platform() != Platform::CubeSandbox,
        view: |page| html! { <ResilienceCard page={page.clone()} /> },
    },
    Tab { label: SIZING, shown: |page| offers(page, "sizing") && !sizing::is_inline(page), view: sizing::view },
    Tab { label: HAND_OVER, shown: |page| offers(page, "hand-over"), view: handover::view },
    Tab { label: COMPARE, shown: |page| asks(page, "compare") && page.state.pinned.is_some(), view: compare_card },
];

/// Whether there is an answer, and the element shows this panel of it.
fn asks(page: &Page, panel: &str) -> bool {
    page.answer().is_some() && page.shows(panel, false)
}

/// Whether to show a panel that needs no cluster. While an embed's cluster is on its way, such a panel would be the
/// only tab, and would start its search ahead of the verdict.
fn offers(page: &Page, panel: &str) -> bool {
    page.shows(panel, false) && !(page.options.awaits_cluster && matches!(page.cluster().origin, Origin::Awaited))
}

fn room(page: &Page) -> Html {
    ui::fragment(vec![
        ui::when(page.shows("ceiling", false), &|| ceiling_card(page)),
        ui::when(page.shows("nodes", false), &|| html! { <Nodes page={page.clone()} /> }),
    ])
}

#[function_component]
pub(crate) fn App(AppProps { host, options }: &AppProps) -> Html {
    let state = use_reducer(|| State::new(options.awaits_cluster || options.awaits_calculator));
    let loader = use_loader(host, &state);
    // The one call to the engine in a slider's frame.
    let outcome = use_memo(state.work.clone(), |work| work.cluster.planner.evaluate(&work.scenario));
    let advice = use_advice(&state.work, state.tab == READINESS || options.shows_panel("readiness", false));

    let calm_renders = use_calm_renders(&state);

    // An effect can come a task after a long render, and a reload in between would lose what is on show.
    if !loader.is_reading() {
        host.publish(&state.work);
    }
    let listener = host.clone();
    let receive = receiver(loader.clone(), state.dispatcher());
    use_effect_with((), move |()| listener.listen(receive));

    // Until the calculator is here, the workload is the sample's, and its verdict would only mislead.
    let has_begun = use_mut_ref(|| false);
    *has_begun.borrow_mut() |= !options.awaits_calculator || state.calculator.is_some() || state.problem.is_some();
    if !*has_begun.borrow() {
        return Html::default();
    }
    let (host, options) = (host.clone(), options.clone());
    frame(&Page::new(Parts { host, options, state, loader, outcome, advice, calm_renders }))
}

fn receiver(loader: Loader, state: UseReducerDispatcher<State>) -> Callback<Incoming> {
    Callback::from(move |incoming| match incoming {
        Incoming::Work { scenario, cluster } => {
            let cluster = cluster.map(|snapshot| Rc::new(Cluster::restored(*snapshot)));
            state.dispatch(Action::Restore(scenario, cluster));
        }
        Incoming::Cluster(sources) => loader.replace_as(Origin::Embedded, sources),
        Incoming::Workloads(sources) => loader.workloads(sources),
        Incoming::Calculator(text) => state.dispatch(calculator::open(&text)),
        Incoming::Problem(message) => state.dispatch(Action::Problem(Some(message))),
    })
}

fn frame(page: &Page) -> Html {
    let options = &page.options;
    let panel = |name, essential, view: fn(&Page) -> Html| ui::when(page.shows(name, essential), &|| view(page));
    let inputs = div(
        "column inputs",
        vec![
            panel("workload", true, calculator::view),
            ui::when(sizing::is_inline(page), &|| sizing::view(page)),
            panel("cluster", true, |page| page.steady(cluster_card)),
            ui::when(page.state.calculator.is_none(), &|| panel("workload", true, workload_card)),
            panel("policy", false, policy_card),
            panel("what-if", false, |page| page.steady(what_if_card)),
        ],
    );
    let answer = div(
        "column answer",
        vec![panel("verdict", true, status), panel("verdict", true, verdict_card), tabs(page, TABS)],
    );
    let body = ui::element(if options.standalone { "main" } else { "div" }, "workspace", vec![inputs, answer]);
    let class = classes!(
        "app",
        options.dark.then_some("dark"),
        options.standalone.then_some("standalone"),
        options.compact.then_some("compact"),
        page.state.calculator.is_some().then_some("calculating")
    );
    let app = html! { <div {class}>{ header(page) }{ problem(page) }{ body }</div> };
    if page.shows("cluster", true) { drop_zone(page, Target::Cluster, app) } else { app }
}
