//! What a namespace may use in all, and what it has used.

use nodefit_core::{Operator, QuotaItem, Requirement, ResourceQuota, unit_of_quota};

use super::{InManifests, InSnapshot, Namesakes, ObjectKind};
use crate::error::Result;
use crate::kubernetes::cluster::push;
use crate::kubernetes::fields::{choice, exact_quantity, names, required_name};
use crate::kubernetes::template::{each, namespace};
use crate::limits;
use crate::shape::Shape::{self, List, Only, Open, Scalar, Scalars};
use crate::tree::Value;

pub(super) static KIND: ObjectKind = ObjectKind {
    name: "ResourceQuota",
    spec: &[("hard", Scalars), ("scopes", List(&Scalar)), ("scopeSelector", SCOPE_SELECTOR)],
    status: &[("used", Scalars)],
    recognise: Some(|object| object.get("spec").get("hard").exists()),
    report_misspelling: false,
    namesakes: Namesakes::Skipped,
    in_snapshot: InSnapshot::Object {
        add: |_, object, output| push(&mut output.builder.facts.objects.quotas, read(object)?),
        finish: None,
    },
    in_manifests: InManifests::Setting(|manifests, object, _| push(&mut manifests.objects.quotas, read(object)?)),
};

const SCOPE_SELECTOR: Shape = Only(&[("matchExpressions", List(&Open(&[("values", List(&Scalar))])))]);

fn read(object: Value) -> Result<ResourceQuota> {
    let (metadata, spec) = (object.get("metadata"), object.get("spec"));
    limits::RESOURCES.check(spec.get("hard").children().count(), spec.line())?;
    let mut items = Vec::new();
    for hard in spec.get("hard").children().filter(|hard| hard.exists()) {
        let unit = unit_of_quota(hard.key());
        let used = exact_quantity(unit, object.get("status").get("used").get(hard.key()))?;
        items.push(QuotaItem { key: hard.key().into(), hard: exact_quantity(unit, hard)?.unwrap_or(0), used });
    }
    let mut scopes = each(spec.get("scopeSelector").get("matchExpressions"), scope)?;
    for key in names(spec.get("scopes")) {
        scopes.push(Requirement { key, operator: Operator::Exists, values: Vec::new() });
    }
    Ok(ResourceQuota { namespace: namespace(metadata), name: required_name(metadata, "name")?, items, scopes })
}

fn scope(value: Value) -> Result<Requirement> {
    let operator = choice(value.get("operator"), &["In", "NotIn", "Exists", "DoesNotExist"])?;
    let operator = operator.ok_or_else(|| value.error("\"operator\" is missing"))?;
    Ok(Requirement {
        key: required_name(value, "scopeName")?,
        operator: [Operator::In, Operator::NotIn, Operator::Exists, Operator::DoesNotExist][operator],
        values: names(value.get("values")),
    })
}
