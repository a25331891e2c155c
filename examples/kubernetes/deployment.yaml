apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shop
spec:
  replicas: 3
  selector:
    matchLabels: { app: checkout }
  template:
    metadata:
      labels: { app: checkout }
    spec:
      containers:
        - name: checkout
          image: registry.example.com/checkout:1.0
          resources:
            requests: { cpu: "1", memory: 4Gi }
        - name: proxy
          image: registry.example.com/proxy:1.0
          resources:
            requests: { cpu: 100m, memory: 128Mi }
