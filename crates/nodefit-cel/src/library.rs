//! The functions on quantities and semantic versions that Kubernetes adds to CEL.

use std::cmp::Ordering;
use std::sync::Arc;

use cel::extractors::This;
use cel::objects::Opaque;
use cel::{Context, DeclarationError, ExecutionError, Value};
use nodefit_core::{MEMORY, parse_quantity_exact};

type Outcome<T> = Result<T, ExecutionError>;
type Object = Arc<dyn Opaque>;

#[derive(Debug, PartialEq, Eq)]
struct Quantity {
    thousandths: i128,
}

impl Opaque for Quantity {
    fn runtime_type_name(&self) -> &'static str {
        "kubernetes.Quantity"
    }
}

#[derive(Debug, PartialEq, Eq)]
struct Version(semver::Version);

impl Opaque for Version {
    fn runtime_type_name(&self) -> &'static str {
        "kubernetes.Semver"
    }
}

pub(crate) fn quantity(text: &str) -> Option<Value> {
    let (rounded_up, rounding) = parse_quantity_exact(MEMORY, text).ok()?;
    let thousandths = i128::from(rounded_up) * 1000 - i128::from(rounding);
    Some(Value::Opaque(Arc::new(Quantity { thousandths })))
}

pub(crate) fn version(text: &str) -> Option<Value> {
    let mut version = semver::Version::parse(text).ok()?;
    // Build metadata takes no part in comparisons.
    version.build = semver::BuildMetadata::EMPTY;
    Some(Value::Opaque(Arc::new(Version(version))))
}

pub(crate) fn add_functions(context: &mut Context) -> Result<(), DeclarationError> {
    context.add_function("quantity", |text: Arc<String>| quantity(&text).ok_or_else(|| expected("a quantity")))?;
    context.add_function("semver", |text: Arc<String>| version(&text).ok_or_else(|| expected("a version")))?;
    context.add_function("isSemver", |text: Arc<String>| version(&text).is_some())?;
    context.add_function("compareTo", |This(a): This<Object>, b: Object| compare(&a, &b).map(|order| order as i64))?;
    context.add_function("isLessThan", |This(a): This<Object>, b: Object| compare(&a, &b).map(Ordering::is_lt))?;
    context.add_function("isGreaterThan", |This(a): This<Object>, b: Object| compare(&a, &b).map(Ordering::is_gt))?;
    context.add_function("asInteger", |This(quantity): This<Object>| as_integer(&quantity))?;
    context.add_function("major", |This(version): This<Object>| part_of(&version, |version| version.major))?;
    context.add_function("minor", |This(version): This<Object>| part_of(&version, |version| version.minor))?;
    context.add_function("patch", |This(version): This<Object>| part_of(&version, |version| version.patch))
}

fn expected(what: &str) -> ExecutionError {
    ExecutionError::function_error("selector", format!("expected {what}"))
}

fn compare(a: &Object, b: &Object) -> Outcome<Ordering> {
    if let (Some(a), Some(b)) = (a.downcast_ref::<Quantity>(), b.downcast_ref::<Quantity>()) {
        return Ok(a.thousandths.cmp(&b.thousandths));
    }
    if let (Some(a), Some(b)) = (a.downcast_ref::<Version>(), b.downcast_ref::<Version>()) {
        return Ok(a.0.cmp(&b.0));
    }
    Err(expected("two quantities or two versions"))
}

fn as_integer(object: &Object) -> Outcome<i64> {
    let whole = object.downcast_ref::<Quantity>().filter(|quantity| quantity.thousandths % 1000 == 0);
    whole
        .and_then(|quantity| i64::try_from(quantity.thousandths / 1000).ok())
        .ok_or_else(|| expected("a whole quantity"))
}

fn part_of(object: &Object, part: fn(&semver::Version) -> u64) -> Outcome<i64> {
    let version = object.downcast_ref::<Version>();
    version.and_then(|version| i64::try_from(part(&version.0)).ok()).ok_or_else(|| expected("a version"))
}
