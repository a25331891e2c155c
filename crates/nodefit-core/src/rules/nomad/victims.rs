//! Which allocations Nomad evicts, and on which node.

use crate::fit::Site;
use crate::rules::Rank;
use crate::{CORES, CPU, Code, DISK, MEMORY, PODS, sort_by};

const SIZES: [&str; 3] = [CPU, MEMORY, DISK];

/// Victims are taken from the lowest priority up, and within one the closest in size to what is still needed.
pub(super) fn choose(site: &mut Site<'_, '_>, packs: bool) -> Option<Rank> {
    let fit = fit_score(site, packs);
    let mut candidates = site.candidates();
    sort_by(&mut candidates, |&left, &right| {
        (site.cutoff(left), &site.pod(left).id).cmp(&(site.cutoff(right), &site.pod(right).id))
    });
    free_ports_and_devices(site, &mut candidates)?;

    let asked = SIZES.map(|resource| site.need(resource));
    let (mut needed, mut taken) = (asked, Vec::new());
    while !site.fits() {
        let level = site.cutoff(*candidates.first()?);
        let peers = candidates.iter().take_while(|&&id| site.cutoff(id) == level).enumerate();
        let (closest, _) = peers.min_by_key(|&(_, &id)| distance(site, id, needed))?;
        let victim = candidates.remove(closest);
        site.remove(victim);
        taken.push(victim);
        for (needed, resource) in needed.iter_mut().zip(SIZES) {
            *needed = needed.saturating_sub(site.pod(victim).footprint.request(resource));
        }
    }
    // A second pass goes from the least similar, and stops as soon as there is room.
    taken.iter().for_each(|&victim| site.restore(victim));
    sort_by(&mut taken, |&left, &right| distance(site, right, asked).cmp(&distance(site, left, asked)));
    for victim in taken {
        if !site.fits() {
            site.remove(victim);
        }
    }
    Some([-((fit + preemption_score(site)) * 1e12) as i64, 0, 0, 0, 0])
}

/// Evicts the holders of what only they can give back. Nomad evicts nobody for whole cores.
fn free_ports_and_devices(site: &mut Site<'_, '_>, candidates: &mut Vec<u32>) -> Option<()> {
    let mut evict_first = |site: &mut Site<'_, '_>, is_holder: &dyn Fn(&Site<'_, '_>, u32) -> bool| {
        let victim = candidates.remove(candidates.iter().position(|&id| is_holder(site, id))?);
        site.remove(victim);
        Some(())
    };
    while let Some(code) = site.rule_refusal() {
        let holds_port = |site: &Site<'_, '_>, id| {
            site.pod(id).template.host_ports.iter().any(|port| site.template().host_ports.contains(port))
        };
        (code == Code::HostPort).then(|| evict_first(site, &holds_port))??;
    }
    while let Some(resource) = site.short_of().into_iter().find(|name| !SIZES.contains(&name.as_str()) && name != PODS)
    {
        (resource != CORES).then(|| evict_first(site, &|site, id| site.pod(id).footprint.request(&resource) > 0))??;
    }
    Some(())
}

/// How unlike what is needed an allocation is, as an integer that keeps the order.
fn distance(site: &Site<'_, '_>, id: u32, needed: [i64; 3]) -> u64 {
    let square = |(needed, resource): (i64, &str)| match needed {
        1.. => ((needed as f64 - site.pod(id).footprint.request(resource) as f64) / needed as f64).powi(2),
        _ => 0.0,
    };
    needed.into_iter().zip(SIZES).map(square).sum::<f64>().to_bits()
}

/// The node's bin-packing score from 0 to 1, which Nomad takes before anyone is evicted.
fn fit_score(site: &Site<'_, '_>, packs: bool) -> f64 {
    let total: f64 = [CPU, MEMORY].iter().map(|resource| 10_f64.powf(site.share_left(resource))).sum();
    (if packs { 20.0 - total } else { total - 2.0 }).clamp(0.0, 18.0) / 18.0
}

/// Close to 1, and lower the more important the victims are.
fn preemption_score(site: &Site<'_, '_>) -> f64 {
    let priorities = || site.removed().iter().map(|&id| f64::from(site.pod(id).template.priority.unwrap_or(0)));
    let highest = priorities().fold(1.0, f64::max);
    let net = highest + priorities().sum::<f64>() / highest;
    1.0 / (1.0 + std::f64::consts::E.powf(0.0048 * (net - 2048.0)))
}
