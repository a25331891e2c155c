apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: logs
  namespace: default
spec:
  selector:
    matchLabels:
      app: logs
  template:
    metadata:
      labels:
        app: logs
    spec:
      containers:
      - name: app
        image: example/app:1.4.2
        resources:
          requests:
            cpu: 250m
            memory: 1536Mi
