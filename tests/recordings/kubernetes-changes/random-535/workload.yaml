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
  replicas: 3
  selector:
    matchLabels:
      app: cart
  template:
    metadata:
      labels:
        app: cart
    spec:
      topologySpreadConstraints:
      - maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels:
            app: cart
        topologyKey: kubernetes.io/hostname
      priorityClassName: high
      containers:
      - name: app
        image: example/app:1.4.2
        resources:
          requests:
            cpu: 250m
            memory: 2Gi
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 10%
      maxUnavailable: 50%
