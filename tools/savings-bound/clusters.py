"""Small running clusters from a seed, and their snapshots."""

import random
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

HOSTNAME, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
TAINT = {"key": "dedicated", "value": "batch", "effect": "NoSchedule"}
MIB_PER_CORE = 4096
"""The same on every node, so that the most valuable nodes are those with the most cores."""


@dataclass(frozen=True)
class Workload:
    name: str
    millicores: int
    mib: int
    one_per_node: bool = False
    tolerates: bool = False


AGENT = Workload("agent", 100, 256, tolerates=True)
"""A DaemonSet. Its pod is on every node, and goes with the node."""


@dataclass
class Node:
    name: str
    zone: str
    cores: int
    tainted: bool
    pods: Counter[Workload] = field(default_factory=Counter)

    @property
    def free_millicores(self) -> int:
        return self.cores * 1000 - sum(pod.millicores for pod in (AGENT, *self.pods.elements()))

    @property
    def free_mib(self) -> int:
        return self.cores * MIB_PER_CORE - sum(pod.mib for pod in (AGENT, *self.pods.elements()))

    def room_for(self, workload: Workload) -> int:
        """How many more of its pods the node would take, if nothing else came."""
        if self.tainted and not workload.tolerates:
            return 0
        room = min(self.free_millicores // workload.millicores, self.free_mib // workload.mib)
        return min(room, 1 - self.pods[workload]) if workload.one_per_node else room


def _workload(rng: random.Random, name: str) -> Workload:
    millicores = rng.choice([250, 500, 500, 1000, 1000, 1500, 2000, 3000])
    mib = millicores * rng.choice([1, 2, 4, 4, 8])
    return Workload(name, millicores, mib, one_per_node=rng.random() < 0.25, tolerates=rng.random() < 0.3)


def generate(seed: int) -> list[Node]:
    rng = random.Random(seed)
    count, tainted, zones = rng.randint(8, 14), rng.choice([0, 0, 2]), rng.choice(["a", "ab", "abc"])
    nodes = [
        Node(f"n{i + 1}", zones[i % len(zones)], rng.choice([4, 8, 8, 16, 32]), tainted=i >= count - tainted)
        for i in range(count)
    ]
    to_leave_free, number = rng.uniform(0.35, 0.65) * sum(node.cores for node in nodes) * 1000, 0
    while sum(node.free_millicores for node in nodes) > to_leave_free:
        number += 1
        workload = _workload(rng, f"app-{number}")
        for _ in range(rng.randint(1, 6)):
            if open_nodes := [node for node in nodes if node.room_for(workload)]:
                rng.choices(open_nodes, [node.free_millicores for node in open_nodes])[0].pods[workload] += 1
    return nodes


def _node_object(node: Node) -> Json:
    size = {"cpu": str(node.cores), "memory": f"{node.cores * MIB_PER_CORE}Mi", "pods": "250"}
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": node.name, "labels": {HOSTNAME: node.name, ZONE: node.zone}},
        "spec": {"taints": [TAINT] if node.tainted else []},
        "status": {"capacity": size, "allocatable": size, "conditions": [{"type": "Ready", "status": "True"}]},
    }


def _pod_object(workload: Workload, node: Node, number: int) -> Json:
    labels, requests = {"app": workload.name}, {"cpu": f"{workload.millicores}m", "memory": f"{workload.mib}Mi"}
    spec: Json = {"nodeName": node.name, "containers": [{"name": "app", "resources": {"requests": requests}}]}
    if workload.tolerates:
        spec["tolerations"] = [TAINT]
    if workload.one_per_node:
        term = {"labelSelector": {"matchLabels": labels}, "topologyKey": HOSTNAME}
        spec["affinity"] = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    kind = "DaemonSet" if workload == AGENT else "ReplicaSet"
    owner = {"apiVersion": "apps/v1", "kind": kind, "name": workload.name, "uid": workload.name, "controller": True}
    name = f"{workload.name}-{node.name}-{number}"
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "namespace": "default", "labels": labels, "ownerReferences": [owner]},
        "spec": spec,
        "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]},
    }


def snapshot(nodes: list[Node]) -> Json:
    pods = [_pod_object(pod, node, i) for node in nodes for i, pod in enumerate((AGENT, *node.pods.elements()))]
    return {"apiVersion": "v1", "kind": "List", "items": [*map(_node_object, nodes), *pods]}
