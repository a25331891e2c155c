// A pool of three nodes whose upgrade a disruption budget stops at the last.
import { cluster, node, pod } from "./planner.js";

export const inPool = (zone) => ({ labels: { "karpenter.sh/nodepool": "main", "topology.kubernetes.io/zone": zone } });

export function replica(workload, kind, at, on, cpu) {
  const metadata = { labels: { app: workload }, ownerReferences: [{ kind, name: workload, controller: true }] };
  return pod(`${workload}-${at}`, on, { cpu, memory: "1Gi" }, { metadata });
}

const inShop = (kind, name, spec) => ({ kind, metadata: { name, namespace: "shop" }, spec });

export const shop = cluster(
  ["n1", "n2", "n3"].map((name, at) => node(name, inPool(at < 2 ? "east" : "west"))),
  ["n1", "n2"].map((on, at) => replica("web", "Deployment", at, on, "2")),
  replica("db", "StatefulSet", 0, "n3", "1"),
  inShop("PodDisruptionBudget", "db", { minAvailable: 1, selector: { matchLabels: { app: "db" } } }),
  inShop("HorizontalPodAutoscaler", "web", { scaleTargetRef: { kind: "Deployment", name: "web" }, maxReplicas: 9 }),
  { apiVersion: "karpenter.sh/v1", kind: "NodePool", metadata: { name: "main" }, spec: { limits: { cpu: "16" } } },
);
