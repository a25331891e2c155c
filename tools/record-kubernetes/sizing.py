"""Asks `nodefit size` for a count, then has the real scheduler place the install on that many nodes.

Prints one JSON object an install, for crates/nodefit-sizing/tests/data/scheduler.jsonl.
"""

import argparse
import json
import random
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from recorder.api import Api, Json
from recorder.cluster import submit
from recorder.controlplane import ControlPlane, control_plane, wait_until

HOSTNAME, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
PODS = "/api/v1/namespaces/default/pods"
NODES = "/api/v1/nodes"
CACHED = "?resourceVersion=0"
RETRY_SECONDS = 12
"""Longer than the scheduler's longest back-off, after which it tries a refused pod again."""


def install(name: str, node: tuple[int, int, int], zones: int, *workloads: tuple[int, int, int, str]) -> Json:
    """A node is millicores, MiB and pod slots. A workload is millicores, MiB, replicas and a rule."""
    rows = [dict(zip(("cpu_milli", "memory_mib", "replicas", "rule"), each, strict=True)) for each in workloads]
    room = dict(zip(("cpu_milli", "memory_mib", "pods"), node, strict=True))
    return {"name": name, "node": room, "zones": zones, "workloads": rows}


def installs(cases: Path, count: int) -> Iterator[Json]:
    for index, line in enumerate(cases.read_text().splitlines()[:count]):
        case = json.loads(line)
        rules = [{**each, "rule": "one-per-node" if each["one_per_node"] else ""} for each in case["workloads"]]
        rows = [(each["cpu_milli"], each["memory_mib"], each["replicas"], each["rule"]) for each in rules]
        node = case["node"]
        yield install(f"seed-1-{index}", (node["cpu_milli"], node["memory_mib"], node["pods"]), 1, *rows)
    yield install("gitlab", (15695, 28000, 105), 1, (4000, 4769, 9, ""), (900, 1908, 8, ""))
    yield install("mimir", (3725, 14000, 53), 1, (3500, 8192, 3, "one-per-node"), (2000, 4096, 2, ""))
    yield install("pod-slots", (3725, 14000, 12), 1, (50, 64, 40, ""), (2500, 6000, 2, ""), (100, 128, 4, "host-port"))
    yield install("spread-hosts", (7715, 29900, 53), 1, (250, 512, 20, "spread-hosts"), (3000, 9000, 7, ""))
    zoned = [(1500, 4096, 9, "spread-zones"), (2000, 12000, 3, "one-per-zone"), (3500, 2048, 6, ""), (300, 700, 14, "")]
    yield install("three-zones", (7715, 29900, 53), 3, *zoned)


def replica_set(index: int, workload: Json) -> Json:
    labels = {"app": f"w{index}"}
    requests = {"cpu": f"{workload['cpu_milli']}m", "memory": f"{workload['memory_mib']}Mi"}
    container: Json = {"name": "app", "image": "app", "resources": {"requests": requests}}
    spec: Json = {"containers": [container]}
    rule = workload["rule"]
    term = {"topologyKey": ZONE if "zone" in rule else HOSTNAME, "labelSelector": {"matchLabels": labels}}
    if rule.startswith("one-per"):
        spec["affinity"] = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    elif rule.startswith("spread"):
        spec["topologySpreadConstraints"] = [{**term, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}]
    elif rule == "host-port":
        container["ports"] = [{"containerPort": 80, "hostPort": 80}]
    template = {"metadata": {"labels": labels}, "spec": spec}
    return {
        "apiVersion": "apps/v1",
        "kind": "ReplicaSet",
        "metadata": {"name": f"w{index}", "namespace": "default"},
        "spec": {"replicas": workload["replicas"], "selector": {"matchLabels": labels}, "template": template},
    }


def room(case: Json) -> dict[str, str]:
    node = case["node"]
    return {"cpu": f"{node['cpu_milli']}m", "memory": f"{node['memory_mib']}Mi", "pods": str(node["pods"])}


def ask_nodefit(nodefit: Path, case: Json, sets: list[Json]) -> Json:
    node = ",".join(f"{name}={amount}" for name, amount in room(case).items())
    command = [str(nodefit), "size", "--workload=-", f"--node={node}", f"--zones={case['zones']}", "--output=json"]
    manifests = json.dumps({"apiVersion": "v1", "kind": "List", "items": sets})
    answer = subprocess.run(command, input=manifests, check=True, stdout=subprocess.PIPE, text=True).stdout
    option: Json = json.loads(answer)["options"][0]
    return option


def orders(case: Json) -> Iterator[tuple[str, list[int]]]:
    workloads = case["workloads"]
    pods = [index for index, each in enumerate(workloads) for _ in range(each["replicas"])]

    def size(index: int) -> float:
        return float(max(workloads[index][key] / case["node"][key] for key in ("cpu_milli", "memory_mib")))

    yield "smallest-first", sorted(pods, key=size)
    yield "largest-first", sorted(pods, key=size, reverse=True)
    yield "as-listed", pods
    shuffled = random.Random(1).sample(pods, len(pods))
    yield "shuffled", shuffled
    yield "shuffled-then-largest", sorted(shuffled, key=lambda index: index == max(pods, key=size))
    yield "shuffled-then-rules", sorted(shuffled, key=lambda index: bool(workloads[index]["rule"]))


def bound(api: Api) -> int:
    return sum("nodeName" in pod["spec"] for pod in api.call("GET", PODS)["items"])


def place(plane: ControlPlane, case: Json, sets: list[Json], nodes: int, order: list[int], owned: bool) -> int:
    """How many pods are bound. Pods that have an owner also get the scheduler's default spreading."""
    for prefix in ("pods/", "minions/", "replicasets/", "events/"):
        plane.erase(prefix)
    wait_until(lambda: not any(plane.api.call("GET", path + CACHED)["items"] for path in (PODS, NODES)), "the erase")
    for index in range(nodes):
        name = f"node-{index}"
        metadata: Json = {"name": name, "labels": {HOSTNAME: name, ZONE: f"zone-{index % case['zones']}"}}
        status = {"capacity": room(case), "allocatable": room(case)}
        plane.api.create({"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": status})
    stored = [plane.api.create(each) for each in sets]
    # A fresh scheduler each time: one that lives through an erase can keep erased pods in its cache.
    with plane.scheduler([], percentage_of_nodes=0), plane.api.watch(PODS) as versions:
        for number, index in enumerate(order):
            owner, template = stored[index]["metadata"], sets[index]["spec"]["template"]
            reference = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": owner["name"], "uid": owner["uid"]}
            owners = [{**reference, "controller": True}] if owned else []
            metadata = {**template["metadata"], "name": f"p{number}", "namespace": "default", "ownerReferences": owners}
            submit(plane.api, versions, {"apiVersion": "v1", "kind": "Pod", **template, "metadata": metadata})
        if bound(plane.api) < len(order):
            time.sleep(RETRY_SECONDS)
    return bound(plane.api)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nodefit", type=Path, help="the built command")
    parser.add_argument("cases", type=Path, help="output of make-sizing-cases.py --seed 1")
    parser.add_argument("--count", type=int, default=10, help="how many of those to use")
    options = parser.parse_args()
    with control_plane() as plane:
        version = plane.api.call("GET", "/version")["gitVersion"]
        for case in installs(options.cases, options.count):
            sets = [replica_set(index, each) for index, each in enumerate(case["workloads"])]
            option = ask_nodefit(options.nodefit, case, sets)
            trials = [(option["recommended_nodes"], *order) for order in orders(case)]
            # The tightest packing, for contrast.
            trials.append((option["minimum_nodes"], *trials[0][1:]))
            runs = [
                {"nodes": nodes, "order": name, "bound": place(plane, case, sets, nodes, order, owned=turn % 2 == 1)}
                for turn, (nodes, name, order) in enumerate(trials)
            ]
            print(json.dumps({**case, "scheduler": version, "runs": runs}), flush=True)


if __name__ == "__main__":
    main()
