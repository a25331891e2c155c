apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: shared
  namespace: shop
spec:
  accessModes:
  - ReadWriteOnce
  storageClassName: disk
  resources:
    requests:
      storage: 10Gi
---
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
          requests: {}
        volumeMounts:
        - name: shared
          mountPath: /data/shared
        - name: data
          mountPath: /data/data
      tolerations:
      - key: dedicated
        operator: Exists
      - key: spot
        operator: Exists
      volumes:
      - name: shared
        persistentVolumeClaim:
          claimName: shared
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      storageClassName: local
      resources:
        requests:
          storage: 50Gi
