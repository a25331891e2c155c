use super::{Doubt, Notes};
use crate::Name;
use crate::amount::Resources;
use crate::model::{Footprint, Template, Toleration};
use crate::report::{CheckName, Code, Reason, Warning};
use crate::scenario::{Gang, Workload};

/// A workload on its way to the scheduler. Each plugin in turn may add to it or reject it.
pub(crate) struct Admission {
    pub template: Template,
    /// As written, with what admission adds.
    pub footprint: Footprint,
    /// The same with `totals` written into its containers, if that has changed it.
    pub resized: Option<Footprint>,
    /// What a slider, a flag or a search has set in place of a whole replica's requests.
    pub totals: Resources,
    pub gang: Option<Gang>,
    /// The pod exists already, so it is past the rules that apply when a pod is created.
    pub exists: bool,
    /// Why the platform refuses it outright, in the order in which it would.
    pub rejections: Vec<Rejection>,
    /// It might be rejected at another size.
    pub has_size_rules: bool,
    /// Something it depends on is not in the snapshot, so it cannot be said to fit. A doubt says what.
    pub unverified: bool,
    /// Tolerations that it gets only at the hopeful outlook.
    pub hoped_tolerations: Vec<Toleration>,
    pub notes: Notes,
    pub warnings: Vec<Warning>,
}

#[derive(Clone)]
pub(crate) struct Rejection {
    pub reason: Reason,
    /// Present when another request would mend it.
    pub bound: Option<Bound>,
    /// It refuses the manifest or a claim, before any pod is submitted.
    pub precedes_pod: bool,
}

/// With the resource.
#[derive(Clone, PartialEq)]
pub(crate) enum Bound {
    TooMuch(Name),
    TooLittle(Name),
    /// Any request that is set for the resource mends it.
    Unset(Name),
}

impl Rejection {
    pub(crate) fn new(code: Code, cause: impl Into<Name>, bound: Option<Bound>) -> Self {
        Self { reason: Reason::rule(code, Some(cause.into())), bound, precedes_pod: false }
    }

    pub(crate) fn preceding_pod(self) -> Self {
        Self { precedes_pod: true, ..self }
    }
}

impl Admission {
    pub(crate) fn of(workload: &Workload) -> Self {
        let mut footprint = workload.footprint.clone();
        let mut totals = workload.requests.clone();
        // An envelope is one container, so that a runtime's overhead and a mesh's sidecar go on top of it.
        if footprint.containers.is_empty() {
            footprint.containers = Footprint::of(std::mem::take(&mut totals)).containers;
        }
        Self {
            template: workload.template.clone(),
            footprint,
            resized: None,
            totals,
            gang: workload.gang.clone(),
            exists: false,
            rejections: Vec::new(),
            has_size_rules: false,
            unverified: false,
            hoped_tolerations: Vec::new(),
            notes: Notes::default(),
            warnings: Vec::new(),
        }
    }

    /// One replica's requests as the scheduler counts them.
    pub(crate) fn requests(&self) -> Resources {
        let mut requests = self.footprint.requests();
        requests.overlay(&self.totals);
        requests
    }

    /// The containers that the API server would be given.
    pub(crate) fn final_footprint(&self) -> &Footprint {
        self.resized.as_ref().unwrap_or(&self.footprint)
    }

    pub(crate) fn reject(&mut self, cause: String) {
        self.rejections.push(Rejection::new(Code::Rejected, cause, None));
    }

    pub(crate) fn leave_unverified(&mut self, doubt: Doubt) {
        self.unverified = true;
        self.notes.doubts.push(doubt);
    }

    /// Tells the user what admission has changed.
    pub(crate) fn note(&mut self, sentence: String) {
        self.notes.add(CheckName::Admission, sentence);
    }
}
