# The ways in which people write YAML, so that an embed which reads any YAML can read them all.
---
apiVersion: v1
kind: List
items:
  - &first
    apiVersion: v1
    kind: Node
    metadata: {name: "a", labels: {'zone': a, "quoted\tkey": 'it''s'}, finalizers: [one, {two: 2}, [3]]}
    status:
      allocatable: &size {cpu: 4, memory: 16Gi, pods: !!str 110}
      capacity: *size
  - <<: *first
    metadata:
      name: b # the same size
      annotations:
        literal: |
          two
          lines
        folded: >-
          one
          line
        plain: over
          two lines
        empty:
  - kind: Pod
    metadata: {name: p, namespace: shop}
    spec:
      nodeName: a
      tolerations: []
      containers:
      - name: app
        args: ["a", 'b', c]
        resources: {requests: {cpu: 0.5, memory: 1.5Gi}}
...
