//! The page's sliders and their scales. Ratios and growth are in percent.

use nodefit_core::{CPU, MEMORY, Name, Platform, Ratio, Scenario, Slider};

use super::{Cluster, Scale};

pub(crate) const CPU_REQUEST: Slider = Slider::Request(Name::new_static(CPU));
pub(crate) const MEMORY_REQUEST: Slider = Slider::Request(Name::new_static(MEMORY));
pub(super) static ALL: [Slider; 6] =
    [CPU_REQUEST, MEMORY_REQUEST, Slider::Replicas, Slider::Growth, Slider::CpuRatio, Slider::MemoryRatio];

/// A scale depends only on the cluster, so no thumb moves because another does.
pub(crate) fn scale(cluster: &Cluster, slider: &Slider) -> Scale {
    match slider {
        Slider::Request(resource) => {
            // Only CubeSandbox admits a replica that is larger than its node.
            let reach = if cluster.snapshot.platform() == Platform::CubeSandbox { 3 } else { 1 };
            Scale::requests(resource, cluster.largest.amount(resource).saturating_mul(reach))
        }
        Slider::Replicas => Scale::counts(10 * cluster.snapshot.nodes().len().max(5) as i64),
        Slider::CpuRatio | Slider::MemoryRatio => Scale::ratios(),
        Slider::Growth => Scale::growth(),
    }
}

pub(crate) fn set_ratio(scenario: &mut Scenario, slider: &Slider, ratio: Ratio) {
    match slider {
        Slider::CpuRatio => scenario.policy.cpu_ratio = Some(ratio),
        Slider::MemoryRatio => scenario.policy.memory_ratio = Some(ratio),
        Slider::Growth => scenario.growth = ratio,
        Slider::Request(_) | Slider::Replicas => {}
    }
}

/// The same for any setting of these sliders, so it is the key of an answer that does not depend on them.
pub(super) fn without(scenario: &Scenario, sliders: &[Slider]) -> Scenario {
    let mut rest = scenario.clone();
    sliders.iter().for_each(|slider| slider.set(&mut rest, 0));
    rest
}
