apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
spec:
  type: ClusterIP
  ports:
  - name: port-0
    port: 8080
---
apiVersion: v1
kind: Service
metadata:
  name: public
  namespace: shop
spec:
  type: LoadBalancer
  ports:
  - name: port-0
    port: 8080
  - name: port-1
    port: 8081
---
apiVersion: v1
kind: Service
metadata:
  name: direct
  namespace: shop
spec:
  type: LoadBalancer
  ports:
  - name: port-0
    port: 8080
  allocateLoadBalancerNodePorts: false
---
apiVersion: v1
kind: Service
metadata:
  name: debug
  namespace: shop
spec:
  type: NodePort
  ports:
  - name: port-0
    port: 8080
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
---
apiVersion: v1
kind: Secret
metadata:
  name: login
  namespace: shop
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: closed
  namespace: shop
spec:
  podSelector: {}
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
            cpu: 500m
            memory: 1Gi
