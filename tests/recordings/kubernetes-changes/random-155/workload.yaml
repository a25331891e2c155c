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
      containers:
      - name: app
        image: example/app:1.4.2
        resources:
          requests:
            cpu: 250m
            memory: 3Gi
        ports:
        - containerPort: 8010
          hostPort: 8010
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: cart
  namespace: default
spec:
  serviceName: cart
  replicas: 3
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
            memory: 2Gi
        ports:
        - containerPort: 8011
          hostPort: 8011
