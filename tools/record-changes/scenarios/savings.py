"""Clusters with room to spare, from a seed. nodefit chooses the nodes to drain."""

import random

from cases.build import HOSTNAME, ZONE, node, taint
from changes.model import App, Case, Savings
from recorder.api import Json

from .layout import Host, Plan, seat
from .shapes import TOLERATES_ALL, amount, budget, even, one_per

SIZES = ((4, 8), (4, 16), (8, 16), (8, 32), (16, 32))
"""Cores and Gi of memory."""
MAIN, TAINTED = "main", "batch"
TAINT = taint("dedicated", TAINTED)
AGENT_MILLICORES = 100
MOST_WORKLOADS = 24


def _hosts(rng: random.Random) -> list[Host]:
    count, tainted, zones = rng.randint(8, 14), rng.choice([0, 2, 3]), rng.choice(["ab", "abc"])
    sizes, hosts = rng.sample(SIZES, 3), []
    for i in range(count):
        (cores, gi), pool = rng.choice(sizes), MAIN if i < count - tainted else TAINTED
        host = Host(f"n{i + 1}", zones[i % len(zones)], pool, gi, millicores=cores * 1000)
        host.hold(0, AGENT_MILLICORES)
        hosts.append(host)
    return hosts


def _node(host: Host) -> Json:
    cpu, taints = f"{host.millicores}m", [TAINT] if host.pool == TAINTED else []
    return node(host.name, cpu, amount(host.gi), zone=host.zone, labels={"pool": host.pool}, taints=taints)


def _daemon_set(rng: random.Random, hosts: list[Host]) -> App:
    plan = Plan("logs", "DaemonSet", rng.choice([0.5, 1]), 1)
    if everywhere := rng.random() < 0.5:
        plan.fields["tolerations"] = TOLERATES_ALL
    for host in hosts:
        if everywhere or host.pool == MAIN:
            host.hold(plan.gi, plan.millicores)
    return App(plan.manifest())


def _add_rule(rng: random.Random, plan: Plan) -> None:
    rule = rng.choice(["none"] * 4 + ["apart", "apart", "even", "even"])
    if rule == "apart":
        plan.apart_by = rng.choice([HOSTNAME, HOSTNAME, ZONE])
        plan.fields |= one_per(plan.name, plan.apart_by)
    elif rule == "even":
        plan.even_by = rng.choice([HOSTNAME, ZONE, ZONE])
        options: Json = {"nodeTaintsPolicy": "Honor"} if rng.random() < 0.5 else {}
        plan.fields |= even(plan.name, plan.even_by, rng.choice([1, 1, 2]), **options)


def _workload(rng: random.Random, name: str, hosts: list[Host]) -> tuple[Plan, list[Host]]:
    """A workload, and the hosts whose taints it tolerates."""
    kind = rng.choice(["Deployment"] * 4 + ["StatefulSet"])
    plan = Plan(name, kind, rng.choice([1, 2, 2, 3, 4, 6]), rng.randint(2, 6))
    plan.millicores = rng.choice([250, 500, 1000, 1000, 1500, 2000])
    _add_rule(rng, plan)
    if rng.random() < 0.7:
        return plan, [host for host in hosts if host.pool == MAIN]
    plan.fields["tolerations"] = [TAINT]
    if rng.random() < 0.5:
        plan.pool = TAINTED
        plan.fields["nodeSelector"] = {"pool": TAINTED}
    return plan, hosts


def _budget(rng: random.Random, plan: Plan) -> Json:
    limits: list[Json] = [{"maxUnavailable": 1}, {"maxUnavailable": "50%"}, {"minAvailable": max(1, plan.replicas - 1)}]
    return budget(plan.name, **rng.choice([*limits, *limits, {"maxUnavailable": 0}]))


def _fullness(hosts: list[Host]) -> float:
    memory = sum(host.used for host in hosts) / sum(host.gi for host in hosts)
    return max(memory, sum(host.used_millicores for host in hosts) / sum(host.millicores for host in hosts))


def roomy_cluster(seed: int) -> Case:
    rng = random.Random(seed)
    hosts, fill = _hosts(rng), rng.uniform(0.35, 0.55)
    apps, budgets = [_daemon_set(rng, hosts)], []
    for number in range(1, MOST_WORKLOADS + 1):
        if _fullness(hosts) >= fill:
            break
        plan, tolerated = _workload(rng, f"app-{number}", hosts)
        if seated := seat(rng, plan, tolerated):
            apps.append(seated)
            if rng.random() < 0.3:
                budgets.append(_budget(rng, plan))
    about = f"The nodes that `nodefit savings` chose are drained, in a cluster generated from seed {seed}."
    return Case(f"savings-{seed}", about, [_node(host) for host in hosts], apps, Savings(), budgets)
