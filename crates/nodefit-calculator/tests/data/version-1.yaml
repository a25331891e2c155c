# Every field of format version 1. Later releases must go on reading this file, so never edit it.
version: 1
title: Every field
description: A fixture.
inputs:
  - {name: users, label: Users, unit: users, default: 5k, min: 100, max: 1M, step: 100}
  - {name: uploads, label: Uploads, unit: GB/day, default: 2.5, min: 0, max: 500}
formulas:
  - {name: cache, label: Cache, formula: "ceil(uploads * 7 days, 1Gi)", unit: GiB}
workloads:
  - name: web
    replicas: max(2, ceil(users / 750))
    cpu: 250m + users * 0.01m
    memory: 512Mi
    disk: cache
    spread_zones: true
  - {name: model, cpu: 2, memory: 16 GB, gpus: 1, one_per_node: true, pool: gpu}
  - {name: archive, replicas: floor(uploads / (100 GB / day)), cpu: 1, memory: 1Gi, pool: cold}
  - {name: agent, cpu: 0.05, memory: 64Mi, daemonset: true}
sizing:
  provider: gke
  zones: 3
