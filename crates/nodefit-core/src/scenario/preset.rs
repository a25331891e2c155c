use serde::{Deserialize, Serialize};

use crate::{CPU, MEMORY, Ratio};

/// Another platform's default overcommit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// Nova's allocation ratios since 27.0.0.
    Openstack,
    /// Nova's allocation ratios before 27.0.0.
    OpenstackLegacy,
    /// KubeVirt's `cpuAllocationRatio`.
    Kubevirt,
    /// OpenShift's ClusterResourceOverride.
    Openshift,
}

impl Preset {
    pub const ALL: [Self; 4] = [Self::Openstack, Self::OpenstackLegacy, Self::Kubevirt, Self::Openshift];

    /// As in JSON and on the command line.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Openstack => "openstack",
            Self::OpenstackLegacy => "openstack-legacy",
            Self::Kubevirt => "kubevirt",
            Self::Openshift => "openshift",
        }
    }

    /// As people read it.
    pub fn label(self) -> &'static str {
        match self {
            Self::Openstack => "OpenStack",
            Self::OpenstackLegacy => "OpenStack before Nova 27",
            Self::Kubevirt => "KubeVirt",
            Self::Openshift => "OpenShift",
        }
    }

    /// Its ratio for CPU or memory.
    pub fn ratio(self, resource: &str) -> Option<Ratio> {
        let (cpu, memory) = match self {
            Self::Openstack => (400, 100),
            Self::OpenstackLegacy => (1600, 150),
            Self::Kubevirt => (1000, 100),
            Self::Openshift => (400, 200),
        };
        match resource {
            CPU => Some(Ratio::percent(cpu)),
            MEMORY => Some(Ratio::percent(memory)),
            _ => None,
        }
    }

    /// Where the platform applies the ratio, and so which sizes to ask for.
    pub fn note(self) -> &'static str {
        match self {
            Self::Openstack | Self::OpenstackLegacy => {
                "OpenStack multiplies what is left after the reservation. One instance still cannot exceed its host."
            }
            Self::Kubevirt => {
                "KubeVirt divides each virtual machine's CPU request by 10. Ask for vCPUs, not for the pod's request, \
                 which is already reduced."
            }
            Self::Openshift => {
                "OpenShift's ClusterResourceOverride sets requests to 25% of the CPU limit and 50% of the memory \
                 limit. Ask for the limits, not for the requests, which are already reduced."
            }
        }
    }
}
