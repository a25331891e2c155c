apiVersion: batch/v1
kind: Job
metadata:
  name: shop
  namespace: default
spec:
  parallelism: 3
  template:
    metadata:
      labels:
        app: shop
    spec:
      restartPolicy: Never
      nodeSelector:
        pool: main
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
      priorityClassName: medium
      containers:
      - name: app
        image: example/app:1.4.2
        resources:
          requests:
            cpu: 250m
            memory: 2Gi
  podManagementPolicy: Parallel
