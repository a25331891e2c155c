//! What people type in text boxes, read and written back.

use nodefit_core::{
    Labels, MAX_REPLICAS, MIB, Name, Operator, Platform, Ratio, RatioError, Resources, TaintEffect, Toleration,
    is_size, parse_typed,
};

/// An empty box is `None`.
pub(crate) fn optional<T>(text: &str, parse: &dyn Fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
    if text.is_empty() { Ok(None) } else { parse(text).map(Some) }
}

pub(crate) fn amount(resource: &str, text: &str, platform: Platform) -> Result<i64, String> {
    let amount = parse_typed(resource, text, platform).map_err(|error| error.to_string())?;
    // "8" and "512m" are valid sizes of a few bytes, which nobody means and which would fit anywhere.
    let lacks_unit = text.ends_with(|last: char| last.is_ascii_digit() || last == '.' || last == 'm');
    if is_size(resource) && lacks_unit && (1..MIB).contains(&amount) {
        return Err("add a unit, such as 512Mi or 8Gi".into());
    }
    Ok(amount)
}

pub(crate) fn count(text: &str) -> Result<u32, String> {
    let count = text.parse().ok().filter(|&count| count <= MAX_REPLICAS);
    count.ok_or_else(|| format!("write a whole number, at most {MAX_REPLICAS}"))
}

pub(crate) fn priority(text: &str) -> Result<i32, String> {
    text.parse().map_err(|_| "write a whole number, such as 1000 or -10".into())
}

pub(crate) fn ratio(text: &str) -> Result<Ratio, String> {
    text.parse().map_err(|error: RatioError| error.to_string())
}

pub(crate) fn names(text: &str) -> Vec<Name> {
    items(text).map(Name::from).collect()
}

fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

fn pair(item: &str) -> Result<(&str, &str), String> {
    let pair = item.split_once(['=', ':']).map(|(key, value)| (key.trim(), value.trim()));
    pair.filter(|(key, _)| !key.is_empty()).ok_or_else(|| "write each as name=value, with commas between".into())
}

pub(crate) fn labels(text: &str) -> Result<Labels, String> {
    items(text).map(pair).collect()
}

pub(crate) fn show_labels(labels: &Labels) -> String {
    labels.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(", ")
}

pub(crate) fn resources(text: &str, platform: Platform) -> Result<Resources, String> {
    let mut resources = Resources::default();
    for item in items(text) {
        let (name, quantity) = pair(item)?;
        resources.set(name, amount(name, quantity, platform)?);
    }
    Ok(resources)
}

pub(crate) fn show_resources(resources: &Resources, platform: Platform) -> String {
    let show = |(name, amount): (&Name, i64)| format!("{name}={}", platform.show_exact(name, amount));
    resources.iter().map(show).collect::<Vec<_>>().join(", ")
}

/// Reads `key=value:Effect`, as `kubectl taint` writes it. Without a value or an effect any will do, and `*` is any key.
pub(crate) fn tolerations(text: &str) -> Result<Vec<Toleration>, String> {
    items(text).map(toleration).collect()
}

fn toleration(item: &str) -> Result<Toleration, String> {
    let (taint, effect) = item.split_once(':').unwrap_or((item, ""));
    let effect = optional(effect.trim(), &|typed| {
        TaintEffect::named(typed).ok_or_else(|| "an effect is NoSchedule, PreferNoSchedule or NoExecute".into())
    })?;
    let (key, value) = taint.split_once(['=', '>', '<']).unwrap_or((taint, ""));
    let (comparison, any_value) = match taint[key.len()..].chars().next() {
        Some('>') => (Some(Operator::Gt), false),
        Some('<') => (Some(Operator::Lt), false),
        sign => (None, sign.is_none()),
    };
    let key = match key.trim() {
        "" => return Err("write each as key=value:Effect, or * for every taint".into()),
        "*" => "",
        key => key,
    };
    Ok(Toleration { key: key.into(), any_value, value: value.trim().into(), comparison, effect, endless: false })
}

pub(crate) fn show_tolerations(tolerations: &[Toleration]) -> String {
    let show = |Toleration { key, any_value, value, comparison, effect, .. }: &Toleration| {
        let key = if key.is_empty() { "*" } else { key };
        let taint = match comparison {
            _ if *any_value => key.to_owned(),
            Some(Operator::Gt) => format!("{key}>{value}"),
            Some(_) => format!("{key}<{value}"),
            None => format!("{key}={value}"),
        };
        effect.map(|effect| format!("{taint}:{}", effect.name())).unwrap_or(taint)
    };
    tolerations.iter().map(show).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use nodefit_core::{GIB, MEMORY};

    use super::*;

    #[test]
    fn a_size_without_its_unit_is_refused() {
        let memory = |text| amount(MEMORY, text, Platform::Kubernetes);
        assert!(["8", "512m", "1.5"].map(memory).iter().all(Result::is_err));
        assert_eq!(["0", "4Gi", "64Ki", "4294967297"].map(memory), [Ok(0), Ok(4 * GIB), Ok(65_536), Ok(4 * GIB + 1)]);
    }

    #[test]
    fn lists_read_back_as_they_are_shown() {
        let text = "gpu=true:NoSchedule, spot, *, dedicated:NoExecute, empty=";
        assert_eq!(show_tolerations(&tolerations(text).unwrap()), text);
        let text = "cpu=500 MHz, memory=1Gi, licences=3";
        assert_eq!(show_resources(&resources(text, Platform::Nomad).unwrap(), Platform::Nomad), text);
        assert_eq!(show_labels(&labels("zone: a, pool=web,").unwrap()), "pool=web, zone=a");
    }

    #[test]
    fn half_written_lists_are_refused() {
        assert!(labels("pool").is_err() && labels("=web").is_err());
        assert!(resources("cpu=", Platform::Kubernetes).is_err());
        assert!(tolerations("gpu:NoSched").is_err() && tolerations("=x").is_err());
    }
}
