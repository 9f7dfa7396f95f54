apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: headsmith
  namespace: headsmith
spec:
  minReplicas: 2
  maxReplicas: 10
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: headsmith
  namespace: headsmith
spec:
  # A pod that crashes just after it becomes ready must not count as rolled out.
  minReadySeconds: 15
  template:
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: headsmith}
          matchLabelKeys: [pod-template-hash]
