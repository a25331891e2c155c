//! A namespace's defaults and bounds for containers, pods and claims.

use nodefit_core::{CPU, LimitItem, LimitRange, LimitScope};

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::push;
use crate::kubernetes::fields::{MOST_EXACT, choice, quantity, required_name, resources};
use crate::kubernetes::template::{each, namespace};
use crate::shape::Shape::{self, Any, List, Only, Scalar, Scalars};
use crate::tree::{Kind, Value};

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "LimitRange",
    // A NodePool has `limits` of another form, so these are checked as they are read.
    spec: &[("limits", Any)],
    status: &[],
    recognise: Some(|object| object.get("spec").get("limits").kind() == Kind::List),
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object {
        add: |_, object, output| push(&mut output.builder.facts.objects.limit_ranges, read(object)?),
        finish: None,
    },
    in_manifests: InManifests::Setting(|manifests, object, _| push(&mut manifests.objects.limit_ranges, read(object)?)),
};

const ITEM: Shape = Only(&[
    ("type", Scalar),
    ("min", Scalars),
    ("max", Scalars),
    ("default", Scalars),
    ("defaultRequest", Scalars),
    ("maxLimitRequestRatio", Scalars),
]);

fn read(object: Value) -> Result<LimitRange> {
    let metadata = object.get("metadata");
    List(&ITEM).check(object.get("spec").get("limits"))?;
    let items = each(object.get("spec").get("limits"), item)?.into_iter().flatten().collect();
    Ok(LimitRange { namespace: namespace(metadata), name: required_name(metadata, "name")?, items })
}

/// `None` for a type that an extension defines, such as OpenShift's `openshift.io/Image`.
fn item(value: Value) -> Result<Option<LimitItem>> {
    if value.get("type").text().contains('/') {
        return Ok(None);
    }
    let scope = choice(value.get("type"), &["Container", "Pod", "PersistentVolumeClaim"])?;
    let scope = scope.ok_or_else(|| value.error("\"type\" is missing"))?;
    let mut item = LimitItem {
        scope: [LimitScope::Container, LimitScope::Pod, LimitScope::VolumeClaim][scope],
        min: resources(value.get("min"))?,
        max: resources(value.get("max"))?,
        ..LimitItem::default()
    };
    for ratio in value.get("maxLimitRequestRatio").children() {
        // Read as CPU is, in thousandths.
        item.max_ratios.push((ratio.key().into(), quantity(CPU, ratio)?.min(MOST_EXACT)));
    }
    if item.scope == LimitScope::Container {
        item.default_limits = item.max.clone();
        item.default_limits.overlay(&resources(value.get("default"))?);
        item.default_requests = item.min.clone();
        item.default_requests.overlay(&item.default_limits);
        item.default_requests.overlay(&resources(value.get("defaultRequest"))?);
    }
    Ok(Some(item))
}
