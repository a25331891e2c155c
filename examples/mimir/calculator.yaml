# Grafana Mimir's write path. The ratios are from its "Planning capacity" guide, and the pod sizes from its Helm
# chart's small.yaml: https://github.com/grafana/mimir
version: 1
title: Size Mimir's write path
description: Distributors and ingesters for your series. Queriers, store-gateways and compactors come on top.

inputs:
  - {name: series, label: Active series, default: 1M, min: 100k, max: 50M}
  - {name: interval, label: Scrape interval, unit: s, default: 15, min: 5, max: 120, step: 5}

formulas:
  - name: samples
    label: Incoming samples
    formula: series / interval
    unit: samples/s
  - name: distributor_cpu
    label: Distributor CPU
    formula: samples / (25_000 / s) * 1 core
    unit: cores
  - name: distributor_memory
    label: Distributor memory
    formula: samples / (25_000 / s) * 1 GB
    unit: GB
  - name: distributors
    label: Distributors
    formula: max(2, ceil(distributor_cpu / 2 cores), ceil(distributor_memory / 4Gi))
  - name: in_memory
    label: Series in memory, replicated
    formula: series * 3
  - name: ingester_cpu
    label: Ingester CPU
    formula: in_memory / 300_000 * 1 core
    unit: cores
  - name: ingester_memory
    label: Ingester memory
    formula: in_memory / 300_000 * 2.5 GB
    unit: GB
  - name: ingester_peak
    label: Ingester memory with headroom
    formula: ingester_memory * 150%
    unit: GB
  # An ingester requests 8Gi, and its limit of 12Gi holds the headroom.
  - name: ingesters
    label: Ingesters, in threes
    formula: ceil(max(ingester_cpu / 3.5 cores, ingester_memory / 8Gi, ingester_peak / 12Gi), 3)

workloads:
  - {name: ingester, replicas: ingesters, cpu: 3.5, memory: 8Gi, one_per_node: true}
  - {name: distributor, replicas: distributors, cpu: 2, memory: 4Gi}

sizing:
  provider: eks
