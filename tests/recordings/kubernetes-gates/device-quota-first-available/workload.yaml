apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: devices
  namespace: shop
spec:
  spec:
    devices:
      requests:
      - name: gpu
        firstAvailable:
        - name: choice-0
          deviceClassName: gpu.nvidia.com
        - name: choice-1
          deviceClassName: gpu.nvidia.com
          allocationMode: ExactCount
          count: 2
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - name: app
        image: example/app:1.4.2
        resources:
          requests:
            cpu: 250m
            memory: 256Mi
          claims:
          - name: devices
      resourceClaims:
      - name: devices
        resourceClaimTemplateName: devices
