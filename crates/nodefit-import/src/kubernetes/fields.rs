//! The small values that all Kubernetes objects are made of.

use nodefit_core::{CPU, DoNotDisrupt, Labels, Name, QuantityError, Resources, parse_quantity};

use crate::error::{Result, quote};
use crate::limits;
use crate::tree::Value;

/// A name that may be absent or empty.
pub(crate) fn optional_name(value: Value) -> Option<Name> {
    value.as_str().filter(|text| !text.is_empty()).map(Name::new)
}

/// A key that must be there.
pub(crate) fn required_name(map: Value, key: &str) -> Result<Name> {
    optional_name(map.get(key)).ok_or_else(|| map.error(format!("\"{key}\" is missing")))
}

pub(crate) fn names(list: Value) -> Vec<Name> {
    list.children().map(|item| item.text().into()).collect()
}

pub(crate) fn labels(map: Value) -> Result<Labels> {
    limits::LABELS.check(map.children().count(), map.line())?;
    Ok(map.children().map(|label| (label.key(), label.text())).collect())
}

/// The first annotation by which a node or a pod asks to be left alone.
pub(super) fn do_not_disrupt(metadata: Value) -> Option<DoNotDisrupt> {
    let is_asked = |annotation: Value| {
        DoNotDisrupt::ALL.into_iter().find(|mark| mark.key() == annotation.key() && mark.is_asked_by(annotation.text()))
    };
    metadata.get("annotations").children().find_map(is_asked)
}

pub(crate) fn flag(value: Value) -> Result<bool> {
    Ok(value.boolean()?.unwrap_or(false))
}

pub(crate) fn quantity(resource: &str, value: Value) -> Result<i64> {
    parse_quantity(resource, value.text().trim()).map_err(|error| value.error(format!("{resource}: {error}")))
}

/// The largest whole number that JavaScript holds exactly.
pub(super) const MOST_EXACT: i64 = (1 << 53) - 1;

/// For an amount that is stored as a plain number. A quota of `100E` stands for "no limit", and so does the cap.
pub(super) fn exact_quantity(resource: &str, value: Value) -> Result<Option<i64>> {
    if !value.exists() {
        return Ok(None);
    }
    match parse_quantity(resource, value.text().trim()) {
        Ok(amount) => Ok(Some(amount.min(MOST_EXACT))),
        Err(QuantityError::TooLarge(_)) => Ok(Some(MOST_EXACT)),
        Err(error) => Err(value.error(format!("{}: {error}", value.key()))),
    }
}

/// A map of quantities. Helm leaves a null where a value was not set.
pub(crate) fn resources(map: Value) -> Result<Resources> {
    limits::RESOURCES.check(map.children().count(), map.line())?;
    let amounts = map.children().filter(|amount| amount.exists());
    amounts.map(|amount| Ok((amount.key(), quantity(amount.key(), amount)?))).collect()
}

/// The position of the value among the words it may be; `None` when it is absent or empty.
pub(super) fn choice(value: Value, words: &[&str]) -> Result<Option<usize>> {
    match words.iter().position(|word| *word == value.text()) {
        None if !value.text().is_empty() || value.has_children() => Err(value.expected(&words.join(" or "))),
        found => Ok(found),
    }
}

/// Refuses a misspelled key where leaving it out would loosen the question, as `kubectl apply` does.
pub(super) fn only_keys(map: Value, keys: &[&str]) -> Result<()> {
    match map.children().find(|child| !keys.contains(&child.key())) {
        Some(stray) => Err(stray.error(format!("{} is not one of {}", quote(stray.key()), keys.join(", ")))),
        None => Ok(()),
    }
}

/// Seconds since 1970 of an RFC 3339 time, the only form that the API server writes.
pub(crate) fn seconds(value: Value) -> Option<i64> {
    let text = value.as_str()?.as_bytes();
    let number = |at: usize, length: usize| {
        let digit = |sum: i64, byte: &u8| byte.is_ascii_digit().then(|| sum * 10 + i64::from(byte - b'0'));
        text.get(at..at + length)?.iter().try_fold(0, digit)
    };
    let (year, month, day) = (number(0, 4)?, number(5, 2)?, number(8, 2)?);
    // Counting years from March puts the leap day last.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469;
    let local = ((days * 24 + number(11, 2)?) * 60 + number(14, 2)?) * 60 + number(17, 2)?;
    let zone = text.len() - 6;
    let offset = || Some((number(zone + 1, 2)? * 60 + number(zone + 4, 2)?) * 60);
    match text[zone] {
        b'+' => Some(local - offset()?),
        b'-' => Some(local + offset()?),
        _ => Some(local),
    }
}

/// The seconds in a Go duration such as `300s` or `1h30m`. Zero is not set.
pub(crate) fn duration(value: Value) -> Result<Option<i64>> {
    let part = |part: &str| {
        let (number, unit) = part.split_at_checked(part.len() - 1)?;
        let seconds = [("h", 3600), ("m", 60), ("s", 1)].into_iter().find(|(name, _)| *name == unit)?.1;
        Some(parse_quantity(CPU, number).ok()?.checked_mul(seconds)? / 1000)
    };
    let mut parts = value.text().split_inclusive(['h', 'm', 's']).filter(|part| *part != "0");
    let total = parts.try_fold(0, |sum: i64, text| sum.checked_add(part(text)?));
    total
        .map(|seconds| Some(seconds).filter(|&seconds| seconds > 0))
        .ok_or_else(|| value.expected("a duration such as 300s"))
}
