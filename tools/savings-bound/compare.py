"""Compares the cores that `nodefit savings` frees with CP-SAT's upper bound. See README.md."""

import argparse
import json
import math
import statistics
import subprocess
import sys

from clusters import Node, generate, snapshot
from ortools.sat.python import cp_model


def upper_bound(nodes: list[Node], seconds: float) -> tuple[int, bool]:
    """The most cores that could go if moved pods could be put anywhere they fit, and whether a packing reaches it."""
    model = cp_model.CpModel()
    goes = {node.name: model.new_bool_var(node.name) for node in nodes}
    workloads = list(dict.fromkeys(workload for node in nodes for workload in node.pods))
    arrive = {(each, node.name): model.new_int_var(0, node.room_for(each), "") for each in workloads for node in nodes}
    for each in workloads:
        evicted = sum(node.pods[each] * goes[node.name] for node in nodes)
        model.add(sum(arrive[each, node.name] for node in nodes) == evicted)
    for node in nodes:
        stays = 1 - goes[node.name]
        model.add(sum(each.millicores * arrive[each, node.name] for each in workloads) <= node.free_millicores * stays)
        model.add(sum(each.mib * arrive[each, node.name] for each in workloads) <= node.free_mib * stays)
    for zone in sorted({node.zone for node in nodes}):
        model.add_bool_or([~goes[node.name] for node in nodes if node.zone == zone and not node.tainted])
    model.maximize(sum(node.cores * goes[node.name] for node in nodes))

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = seconds
    status = solver.solve(model)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        raise SystemExit("The solver found no packing. Raise --seconds.")
    return math.floor(solver.best_objective_bound + 1e-6), status == cp_model.OPTIMAL


def cores_freed(nodefit: str, nodes: list[Node]) -> int:
    command, text = [nodefit, "savings", "-", "--output", "json"], json.dumps(snapshot(nodes))
    plan = json.loads(subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout)
    return sum(node.cores for node in nodes if node.name in plan["remove_nodes"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodefit", default="nodefit", help="the command to measure")
    parser.add_argument("--seed", type=int, default=1, help="the first cluster")
    parser.add_argument("--count", type=int, default=50, help="how many clusters")
    parser.add_argument("--seconds", type=float, default=5, help="the solver's limit for each cluster")
    options = parser.parse_args()

    shares, proven = {}, 0
    print("seed  nodes  cores  freed  bound  share")
    for seed in range(options.seed, options.seed + options.count):
        nodes = generate(seed)
        freed, (bound, is_optimal) = cores_freed(options.nodefit, nodes), upper_bound(nodes, options.seconds)
        if freed > bound:
            print(f"Seed {seed}: the plan frees {freed} cores, but at most {bound} can go.", file=sys.stderr)
            return 1
        shares[seed] = freed / bound if bound else 1
        proven += is_optimal
        row = f"{seed:4}{len(nodes):7}{sum(node.cores for node in nodes):7}{freed:7}{bound:7}{shares[seed]:7.0%}"
        print(row if is_optimal else f"{row}  out of time", flush=True)

    worst = min(shares, key=lambda seed: shares[seed])
    print(f"Mean share of the bound: {statistics.mean(shares.values()):.1%}")
    print(f"Worst: {shares[worst]:.1%}, seed {worst}")
    print(f"Plans that reach the bound: {sum(share == 1 for share in shares.values())} of {len(shares)}")
    print(f"Bounds that are the model's optimum: {proven} of {len(shares)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
