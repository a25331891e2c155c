apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: web
  namespace: shop
spec:
  serviceName: web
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
            cpu: 1000m
        volumeMounts:
        - name: data
          mountPath: /data/data
      - name: agent
        image: example/agent:1.4.2
      initContainers:
      - name: proxy
        image: example/proxy:1.4.2
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
        restartPolicy: Always
      topologySpreadConstraints:
      - maxSkew: 2
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels:
            app: web
        topologyKey: topology.kubernetes.io/zone
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      storageClassName: lvm
      resources:
        requests:
          storage: 50Gi
