//! The `submission` section of the server's config. A map adds to the shipped one, and a list replaces it.

use nodefit_core::{ArmadaServer, Name, Toleration};

use super::config::list;
use crate::error::Result;
use crate::kubernetes::fields::{duration, flag, names, resources};
use crate::kubernetes::toleration;
use crate::limits;
use crate::tree::{Kind, Value};

const SIGNS: [&str; 7] = [
    "allowedPriorityClassNames",
    "defaultJob",
    "maxOversubscriptionByResourceRequest",
    "minJobResources",
    "maxTerminationGracePeriod",
    "restrictedTolerationKeys",
    "assertInitContainersRequestFractionalCpu",
];

pub(super) fn is_submission(value: Value) -> bool {
    value.key() == "submission" && value.children().any(|setting| SIGNS.iter().any(|it| setting.key().starts_with(it)))
}

pub(super) fn read(submission: Value) -> Result<ArmadaServer> {
    let mut server = ArmadaServer::default();
    for setting in submission.children().filter(|setting| setting.exists()) {
        limits::CLASSES.check(setting.children().count(), setting.line())?;
        match setting.key() {
            "allowedPriorityClassNames" => {
                for class in setting.children() {
                    server.allowed_classes.retain(|known| known != class.key());
                    server.allowed_classes.extend(flag(class)?.then(|| class.key().into()));
                }
            }
            "defaultJobLimits" => server.default_limits.overlay(&resources(setting)?),
            "minJobResources" => server.least_requests.overlay(&resources(setting)?),
            "defaultJobTolerations" => {
                server.tolerations = list(setting)?.children().map(toleration).collect::<Result<_>>()?;
            }
            "defaultJobTolerationsByPriorityClass" => add_tolerations(setting, &mut server.tolerations_by_class)?,
            "defaultJobTolerationsByResourceRequest" => {
                // The shipped file writes this map inside a list.
                if setting.kind() == Kind::List {
                    server.tolerations_by_resource.clear();
                    for map in setting.children() {
                        add_tolerations(map, &mut server.tolerations_by_resource)?;
                    }
                } else {
                    add_tolerations(setting, &mut server.tolerations_by_resource)?;
                }
            }
            "restrictedTolerationKeys" => server.restricted_tolerations = names(list(setting)?),
            "maxOversubscriptionByResourceRequest" => {
                for ratio in setting.children() {
                    let most = ratio.text().parse().map_err(|_| ratio.expected("a number such as 1.5"))?;
                    server.oversubscription.push((ratio.key().into(), most));
                }
            }
            "minTerminationGracePeriod" => server.grace_period[0] = duration(setting)?.unwrap_or(0),
            "maxTerminationGracePeriod" => server.grace_period[1] = duration(setting)?.unwrap_or(0),
            "assertInitContainersRequestFractionalCpu" => server.needs_fractional_init_cpu = flag(setting)?,
            _ => {}
        }
    }
    Ok(server)
}

fn add_tolerations(by_name: Value, known: &mut Vec<(Name, Toleration)>) -> Result<()> {
    for tolerations in by_name.children() {
        known.retain(|(name, _)| name != tolerations.key());
        for item in list(tolerations)?.children() {
            known.push((tolerations.key().into(), toleration(item)?));
            limits::LIST_ITEMS.check(known.len(), item.line())?;
        }
    }
    Ok(())
}
