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
            memory: 0.5Gi
          limits:
            memory: 1024Mi
        volumeMounts:
        - name: data
          mountPath: /data/data
      initContainers:
      - name: migrate
        image: example/migrate:1.4.2
        resources:
          requests:
            cpu: 1500m
            memory: 512Mi
      tolerations:
      - key: dedicated
        operator: Exists
      - key: spot
        operator: Exists
      priorityClassName: absent
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      storageClassName: disk
      resources:
        requests:
          storage: 20Gi
