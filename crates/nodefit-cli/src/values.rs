//! The values that flags take. Each is checked when the command line is parsed, before any file is read.

use std::str::FromStr;

use anyhow::Result;
use nodefit_core::{
    CPU, Edit, Labels, MEMORY, Name, PODS, Platform, Resources, SharedPool, TaintEffect, Toleration, parse_typed,
    unit_of_quota,
};

/// A `LIST` such as `cpu=500m,memory=8Gi`. It stays text until the platform is known: on Nomad, `cpu=500` is MHz.
#[derive(Clone, Default)]
pub(crate) struct ResourceList(Vec<(Name, String)>);

impl ResourceList {
    /// A parser for a flag that takes one resource's quantity.
    pub(crate) fn of(resource: &'static str) -> impl Fn(&str) -> Result<Self, String> + Clone {
        move |quantity| Ok(Self(vec![Self::entry(resource, quantity)?]))
    }

    fn entry(resource: &str, quantity: &str) -> Result<(Name, String), String> {
        let resource = [CPU, MEMORY, PODS].into_iter().find(|it| it.eq_ignore_ascii_case(resource)).unwrap_or(resource);
        parse_typed(resource, quantity, Platform::Nomad).map_err(|error| error.to_string())?;
        Ok((resource.into(), quantity.to_owned()))
    }

    pub(crate) fn on(&self, platform: Platform) -> Result<Resources> {
        self.0.iter().map(|(resource, text)| Ok((resource, parse_typed(resource, text, platform)?))).collect()
    }
}

impl FromStr for ResourceList {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let entry = |item| {
            let (resource, quantity) = split(item, '=', "NAME=QUANTITY, like cpu=500m,memory=8Gi")?;
            Self::entry(resource, quantity)
        };
        text.split(',').map(entry).collect::<Result<_, _>>().map(Self)
    }
}

/// `NAME:VALUE`, for a flag about one node or workload.
#[derive(Clone)]
pub(crate) struct Named<T> {
    pub(crate) name: Name,
    pub(crate) value: T,
}

impl<T: FromStr<Err: ToString>> FromStr for Named<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.rsplit_once(':') {
            Some((name, value)) if !name.is_empty() => {
                Ok(Self { name: name.into(), value: value.parse().map_err(|error: T::Err| error.to_string())? })
            }
            _ => Err("write the name, a colon, then the value".into()),
        }
    }
}

/// `N:NODE`, `N:LIST` or `N:NODE:LIST`.
#[derive(Clone)]
pub(crate) struct NewNodes {
    pub(crate) count: u32,
    pub(crate) like: Option<Name>,
    pub(crate) allocatable: ResourceList,
}

impl FromStr for NewNodes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (count, shape) = split(text, ':', "N:NODE to copy a node, or N:LIST, like 2:cpu=4,memory=16Gi")?;
        let (like, allocatable) = match shape.rsplit_once(':') {
            _ if !shape.contains('=') => (Some(shape.into()), ResourceList::default()),
            Some((like, list)) => (Some(like.into()), list.parse()?),
            None => (None, shape.parse()?),
        };
        Ok(Self { count: count.parse().map_err(|_| format!("\"{count}\" is not a count"))?, like, allocatable })
    }
}

pub(crate) fn percent(text: &str) -> Result<u32, String> {
    text.trim_end_matches('%').parse().map_err(|_| "write a whole percentage, like 70".into())
}

/// `KEY=VALUE`.
pub(crate) fn label(text: &str) -> Result<(Name, Name), String> {
    let (key, value) = split(text, '=', "KEY=VALUE")?;
    if key.ends_with('!') {
        return Err("a node selector has only KEY=VALUE; for other rules, give a manifest with --workload".into());
    }
    Ok((key.into(), value.trim_start_matches('=').into()))
}

/// `KEY=VALUE`, several of those with commas between them, or `all`.
pub(crate) fn node_labels(text: &str) -> Result<Labels, String> {
    if text == "all" {
        return Ok(Labels::default());
    }
    text.split(',').map(label).collect::<Result<_, _>>().map_err(|_| "write LABEL=VALUE, or all".into())
}

/// `NAMESPACE/NAME:N`, or `NAMESPACE/NAME:none`.
pub(crate) fn budget(text: &str) -> Result<Edit, String> {
    let (budget, limit) = split(text, ':', "NAMESPACE/NAME:N, like data/kafka:1")?;
    let count = || limit.parse().map_err(|_| format!("\"{limit}\" is neither a count nor none"));
    Ok(Edit::SetBudget { budget: budget.into(), max_unavailable: (limit != "none").then(count).transpose()? })
}

/// `KEY[=VALUE][:EFFECT]`, as `kubectl taint` writes a taint, or `all`.
pub(crate) fn toleration(text: &str) -> Result<Toleration, String> {
    let (taint, effect) = match text.rsplit_once(':') {
        None => (text, None),
        Some((taint, effect)) => {
            (taint, Some(TaintEffect::named(effect).ok_or("the effect is NoSchedule, PreferNoSchedule or NoExecute")?))
        }
    };
    let (key, value) = taint.split_once('=').map_or((taint, None), |(key, value)| (key, Some(value)));
    if key.is_empty() {
        return Err("write KEY[=VALUE][:EFFECT], or all".into());
    }
    let key = if taint == "all" { "" } else { key };
    let (any_value, value) = (value.is_none(), value.unwrap_or_default().into());
    Ok(Toleration { key: key.into(), any_value, value, effect, ..Toleration::default() })
}

/// `NAME=USED[/TOTAL]`. `USED` may be left out when it is unknown.
pub(crate) fn pool(text: &str) -> Result<SharedPool, String> {
    let (name, amounts) = split(text, '=', "NAME=USED[/TOTAL], like licences=7/10")?;
    let amount = |text: &str| {
        let amount = (!text.is_empty()).then(|| parse_typed(name, text, Platform::Kubernetes));
        amount.transpose().map_err(|error| error.to_string())
    };
    let (used, total) = amounts.split_once('/').unwrap_or((amounts, ""));
    Ok(SharedPool { name: name.into(), used: amount(used)?, total: amount(total)? })
}

/// `NAMESPACE/NAME:KEY=QUANTITY`.
pub(crate) fn quota(text: &str) -> Result<Edit, String> {
    const FORM: &str = "NAMESPACE/NAME:KEY=QUANTITY, like shop/compute:requests.cpu=40";
    let (quota, setting) = split(text, ':', FORM)?;
    let (key, amount) = split(setting, '=', FORM)?;
    let hard = parse_typed(unit_of_quota(key), amount, Platform::Kubernetes).map_err(|error| error.to_string())?;
    Ok(Edit::SetQuota { quota: quota.into(), key: key.into(), hard })
}

fn split<'a>(text: &'a str, separator: char, form: &str) -> Result<(&'a str, &'a str), String> {
    let parts = text.split_once(separator).map(|(left, right)| (left.trim(), right.trim()));
    parts.filter(|(left, _)| !left.is_empty()).ok_or_else(|| format!("write {form}"))
}
