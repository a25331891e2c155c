apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: probe
  namespace: default
spec:
  selector:
    matchLabels:
      app: probe
  template:
    metadata:
      labels:
        app: probe
    spec:
      containers:
      - name: app
        image: example/app:1.4.2
        resources:
          requests:
            cpu: 250m
            memory: 1Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  namespace: default
spec:
  replicas: 3
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app: shop
            topologyKey: topology.kubernetes.io/zone
      containers:
      - name: app
        image: example/app:1.4.2
        resources:
          requests:
            cpu: 250m
            memory: 1Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cart
  namespace: default
spec:
  replicas: 1
  selector:
    matchLabels:
      app: cart
  template:
    metadata:
      labels:
        app: cart
    spec:
      priorityClassName: high
      tolerations:
      - operator: Exists
      containers:
      - name: app
        image: example/app:1.4.2
        resources:
          requests:
            cpu: 250m
            memory: 5Gi
        ports:
        - containerPort: 8011
          hostPort: 8011
