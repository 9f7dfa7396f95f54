apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: headsmith
  namespace: headsmith
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: headsmith}
  minReplicas: 1
  maxReplicas: 2
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: headsmith
  namespace: headsmith
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: headsmith}
  maxUnavailable: 1
  # Pods that wait for a first release must not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
