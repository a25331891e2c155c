//! PodNodeSelector, and OpenShift's project node selector: a namespace's selector is added to each of its pods'.

use std::rc::Rc;

use super::lookup::Lookup;
use crate::framework::{Admission, Plugin};
use crate::scenario::Workload;

pub(crate) struct PodNodeSelector {
    pub lookup: Rc<Lookup>,
}

impl Plugin for PodNodeSelector {
    fn admit(&self, workload: &Workload, admission: &mut Admission) {
        let mut namespaces = self.lookup.namespaces_of(workload);
        let Some(namespace) = namespaces.find(|it| !it.node_selector.is_empty() && !admission.exists) else { return };
        for (key, value) in namespace.node_selector.iter() {
            if admission.template.node_selector.get(key).is_some_and(|own| own != value) {
                admission.reject(format!("the namespace {} selects another value of {key}", namespace.name));
            }
            admission.template.node_selector.insert(key.clone(), value.clone());
            admission.note(format!("The namespace {} keeps its pods on nodes with {key}={value}.", namespace.name));
        }
    }
}
