apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shop
  namespace: default
spec:
  serviceName: shop
  replicas: 3
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      topologySpreadConstraints:
      - maxSkew: 2
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels:
            app: shop
        topologyKey: kubernetes.io/hostname
      containers:
      - name: app
        image: example/app:1.4.2
        resources:
          requests:
            cpu: 250m
            memory: 1536Mi
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: cart
  namespace: default
spec:
  serviceName: cart
  replicas: 2
  selector:
    matchLabels:
      app: cart
  template:
    metadata:
      labels:
        app: cart
    spec:
      nodeSelector:
        pool: main
      containers:
      - name: app
        image: example/app:1.4.2
        resources:
          requests:
            cpu: 250m
            memory: 5Gi
