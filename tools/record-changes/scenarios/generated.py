"""Mixed cases from a seed. The kind of change goes round with the seed."""

import random

from cases.build import HOSTNAME, ZONE, node
from changes.model import App, Case, Change, Drain, Install, Outage, Rollout, Upgrade
from recorder.api import Json

from .layout import Host, Plan, seat
from .shapes import BY_REVISION, TOLERATES_ALL, amount, app, budget, even, one_per, rolling

KINDS = ("drain", "rollout", "outage", "upgrade", "install")
RUNNING = ("web", "api", "db", "cache", "queue", "search", "auth", "billing", "files", "chat")
NEW = ("shop", "cart", "mail", "feed")
STRATEGIES: tuple[Json, ...] = (
    *[{}] * 4,
    rolling(0, 1),
    rolling(1, 0),
    rolling(2, 1),
    rolling("50%", "30%"),
    rolling("10%", "50%"),
    rolling("100%", 0),
    {"strategy": {"type": "Recreate"}},
)
FILL = {
    "drain": (0.4, 0.7),
    "rollout": (0.6, 0.9),
    "outage": (0.2, 0.5),
    "upgrade": (0.7, 0.95),
    "install": (0.35, 0.65),
}
"""The share of memory in use at the start, chosen so that about half of the changes complete."""


def _hosts(rng: random.Random, kind: str) -> list[Host]:
    count, zones = rng.randint(3, 5 if kind == "upgrade" else 7), rng.choice(["ab", "abc", "abc"])
    others, size = rng.choice([0, 0, 1, 2]) if count > 3 else 0, rng.choice([8, 12, 16])
    return [
        Host(
            f"n{i + 1}",
            zones[i % len(zones)],
            *(("main", size) if i < count - others else ("other", rng.choice([6, 16]))),
        )
        for i in range(count)
    ]


def _add_rule(rng: random.Random, plan: Plan) -> None:
    rule = rng.choice(["none"] * 7 + ["apart", "apart", "even", "even", "even", "port"])
    key = rng.choice([HOSTNAME, HOSTNAME, ZONE] if rule == "apart" else [HOSTNAME, ZONE])
    options: Json = {"matchLabelKeys": BY_REVISION} if plan.kind == "Deployment" and rng.random() < 0.3 else {}
    if rule == "apart":
        plan.apart_by = key
        plan.fields |= one_per(plan.name, key, **options)
    elif rule == "even":
        plan.even_by = key
        options |= {"nodeTaintsPolicy": "Honor"} if rng.random() < 0.25 else {}
        plan.fields |= even(plan.name, key, rng.choice([1, 1, 2]), **options)
    elif rule == "port":
        plan.apart_by = HOSTNAME
        plan.fields["port"] = 8000 + (*RUNNING, *NEW).index(plan.name)


def _plan(rng: random.Random, name: str, kinds: list[str]) -> Plan:
    kind = rng.choice(kinds)
    plan = Plan(name, kind, rng.choice([1, 1.5, 2, 2, 3, 3, 4, 5]), 1 if kind == "Pod" else rng.randint(1, 5))
    if kind != "Pod":
        _add_rule(rng, plan)
    if kind == "Deployment":
        plan.settings |= rng.choice(STRATEGIES)
    if kind == "StatefulSet" and rng.random() < 0.4:
        plan.settings["podManagementPolicy"] = "Parallel"
    if rng.random() < 0.25:
        plan.fields["priorityClassName"] = rng.choice(["medium", "high", "high", "high-polite"])
    if rng.random() < 0.15:
        plan.pool = "main"
        plan.fields["nodeSelector"] = {"pool": "main"}
    if rng.random() < 0.05:
        plan.fields["tolerations"] = TOLERATES_ALL
    return plan


def _budget(rng: random.Random, plan: Plan) -> Json:
    limits: list[Json] = [{"maxUnavailable": 1}] * 4 + [{"maxUnavailable": "25%"}, {"maxUnavailable": 2}]
    if plan.replicas > 1:
        limits += [{"minAvailable": 1}, {"minAvailable": plan.replicas - 1}, {"minAvailable": "50%"}]
    return budget(plan.name, **rng.choice([*limits, {"minAvailable": "80%"}]))


def _rollout(rng: random.Random, plans: list[Plan]) -> Rollout:
    plan = rng.choice([each for each in plans if each.kind in ("Deployment", "StatefulSet", "DaemonSet")])
    what = "size" if plan.kind == "DaemonSet" else rng.choice(["size", "size", "size", "count", "both"])
    memory = amount(plan.gi + rng.choice([-0.25, 0.5, 0.5, 1, 1, 2])) if what != "count" else None
    replicas = plan.replicas + rng.randint(1, 3) if what != "size" else None
    return Rollout(plan.name, memory=memory, replicas=replicas, as_file=rng.random() < 0.25)


def _change(rng: random.Random, kind: str, hosts: list[Host], plans: list[Plan]) -> Change:
    busy = sorted(hosts, key=lambda host: host.free / host.gi)[:3]
    if kind == "drain":
        return Drain(sorted(host.name for host in rng.sample(busy, 2 if len(hosts) > 4 and rng.random() < 0.4 else 1)))
    if kind == "outage":
        return Outage(zone=rng.choice(busy).zone) if rng.random() < 0.4 else Outage(node=rng.choice(busy).name)
    if kind == "upgrade":
        return Upgrade(rng.choice([0, 1]))
    if kind == "install":
        kinds = ["Deployment"] * 4 + ["StatefulSet", "StatefulSet", "Job"]
        new = [_plan(rng, name, kinds) for name in NEW[: rng.randint(2, 3)]]
        for plan in new:
            plan.replicas = min(plan.replicas, 3)
        if rng.random() < 0.3:
            new.insert(rng.randint(0, len(new)), Plan("probe", "DaemonSet", rng.choice([0.5, 1]), 1))
        return Install([plan.manifest() for plan in new])
    return _rollout(rng, plans)


def generate(seed: int) -> Case:
    rng, kind = random.Random(seed), KINDS[(seed - 1) % len(KINDS)]
    hosts = _hosts(rng, kind)
    apps: list[App] = []
    plans: list[Plan] = []
    if rng.random() < 0.4:
        plans.append(logs := Plan("logs", "DaemonSet", rng.choice([0.5, 1]), 1))
        apps.append(app(logs.name, logs.gi, kind=logs.kind))
        for host in hosts:
            host.used += logs.gi
    # A Job waits longer after each eviction, which would make an upgrade very slow to record.
    kinds = ["Deployment"] * 8 + ["StatefulSet", "StatefulSet", "Pod"] + ([] if kind == "upgrade" else ["Job"])
    fill = rng.uniform(*FILL[kind])
    for name in RUNNING:
        if sum(host.used for host in hosts) < fill * sum(host.gi for host in hosts):
            plan = _plan(rng, name, kinds if name != RUNNING[0] else ["Deployment"])
            if seated := seat(rng, plan, hosts):
                apps.append(seated)
                plans.append(plan)
    # Without a budget an upgrade seldom stalls, however full its nodes are.
    share_guarded = 0.7 if kind == "upgrade" else 0.35
    guarded = [plan for plan in plans if plan.kind in ("Deployment", "StatefulSet") and rng.random() < share_guarded]
    return Case(
        f"random-{seed}",
        f"A generated {kind}, from seed {seed}.",
        [node(host.name, "8", amount(host.gi), zone=host.zone, labels={"pool": host.pool}) for host in hosts],
        apps,
        _change(rng, kind, hosts, plans),
        [_budget(rng, plan) for plan in guarded],
    )
