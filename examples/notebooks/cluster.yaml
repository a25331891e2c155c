# A made-up JupyterHub on GKE: one n2-highmem-16 for notebook servers and two small nodes for the hub.
apiVersion: v1
kind: List
items:
  - kind: Node
    metadata:
      name: user-1
      labels:
        kubernetes.io/hostname: user-1
        cloud.google.com/gke-nodepool: user
        node.kubernetes.io/instance-type: n2-highmem-16
        topology.kubernetes.io/zone: us-central1-b
    status:
      capacity: {cpu: 16, memory: 131904512Ki, pods: 110}
      allocatable: {cpu: 15890m, memory: 122200000Ki, pods: 110}
      conditions: [{type: Ready, status: "True"}]
  - kind: Node
    metadata:
      name: core-1
      labels:
        kubernetes.io/hostname: core-1
        cloud.google.com/gke-nodepool: core
        node.kubernetes.io/instance-type: n2-highmem-4
        topology.kubernetes.io/zone: us-central1-b
    status:
      capacity: {cpu: 4, memory: 32872448Ki, pods: 110}
      allocatable: {cpu: 3920m, memory: 29080576Ki, pods: 110}
      conditions: [{type: Ready, status: "True"}]
  - kind: Node
    metadata:
      name: core-2
      labels:
        kubernetes.io/hostname: core-2
        cloud.google.com/gke-nodepool: core
        node.kubernetes.io/instance-type: n2-highmem-4
        topology.kubernetes.io/zone: us-central1-c
    status:
      capacity: {cpu: 4, memory: 32872448Ki, pods: 110}
      allocatable: {cpu: 3920m, memory: 29080576Ki, pods: 110}
      conditions: [{type: Ready, status: "True"}]
  - kind: Pod
    metadata:
      name: logging-0
      namespace: kube-system
      labels: {app: logging}
      ownerReferences: [{kind: DaemonSet, name: logging, controller: true}]
    spec:
      nodeName: user-1
      priority: 0
      containers:
        - {name: collector, resources: {requests: {cpu: 300m, memory: 400Mi}}}
        - {name: exporter, resources: {requests: {cpu: 72m, memory: 154Mi}}}
    status: {phase: Running}
  - kind: Pod
    metadata:
      name: node-exporter-0
      namespace: support
      labels: {app: node-exporter}
      ownerReferences: [{kind: DaemonSet, name: node-exporter, controller: true}]
    spec:
      nodeName: user-1
      priority: 0
      containers:
        - {name: node-exporter, resources: {requests: {cpu: 100m, memory: 100Mi}}}
    status: {phase: Running}
  - kind: Pod
    metadata:
      name: logging-1
      namespace: kube-system
      labels: {app: logging}
      ownerReferences: [{kind: DaemonSet, name: logging, controller: true}]
    spec:
      nodeName: core-1
      priority: 0
      containers:
        - {name: collector, resources: {requests: {cpu: 300m, memory: 400Mi}}}
        - {name: exporter, resources: {requests: {cpu: 72m, memory: 154Mi}}}
    status: {phase: Running}
  - kind: Pod
    metadata:
      name: node-exporter-1
      namespace: support
      labels: {app: node-exporter}
      ownerReferences: [{kind: DaemonSet, name: node-exporter, controller: true}]
    spec:
      nodeName: core-1
      priority: 0
      containers:
        - {name: node-exporter, resources: {requests: {cpu: 100m, memory: 100Mi}}}
    status: {phase: Running}
  - kind: Pod
    metadata:
      name: logging-2
      namespace: kube-system
      labels: {app: logging}
      ownerReferences: [{kind: DaemonSet, name: logging, controller: true}]
    spec:
      nodeName: core-2
      priority: 0
      containers:
        - {name: collector, resources: {requests: {cpu: 300m, memory: 400Mi}}}
        - {name: exporter, resources: {requests: {cpu: 72m, memory: 154Mi}}}
    status: {phase: Running}
  - kind: Pod
    metadata:
      name: node-exporter-2
      namespace: support
      labels: {app: node-exporter}
      ownerReferences: [{kind: DaemonSet, name: node-exporter, controller: true}]
    spec:
      nodeName: core-2
      priority: 0
      containers:
        - {name: node-exporter, resources: {requests: {cpu: 100m, memory: 100Mi}}}
    status: {phase: Running}
  - kind: Pod
    metadata:
      name: hub-6d5f8-0
      namespace: jupyter
      labels: {app: hub, pod-template-hash: 6d5f8}
      ownerReferences: [{kind: ReplicaSet, name: hub-6d5f8, controller: true}]
    spec:
      nodeName: core-1
      priority: 0
      nodeSelector: {cloud.google.com/gke-nodepool: core}
      containers:
        - {name: hub, resources: {requests: {cpu: 1500m, memory: 4Gi}}}
    status: {phase: Running}
  - kind: Pod
    metadata:
      name: proxy-7c9b4-0
      namespace: jupyter
      labels: {app: proxy, pod-template-hash: 7c9b4}
      ownerReferences: [{kind: ReplicaSet, name: proxy-7c9b4, controller: true}]
    spec:
      nodeName: core-2
      priority: 0
      nodeSelector: {cloud.google.com/gke-nodepool: core}
      containers:
        - {name: proxy, resources: {requests: {cpu: 1, memory: 1Gi}}}
    status: {phase: Running}
