apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: headsmith
  namespace: headsmith
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: headsmith}
  # Makes the job `headsmith`, which the alerts ask for.
  jobLabel: app.kubernetes.io/name
  podMetricsEndpoints:
    # Without honorLabels, Prometheus's own `endpoint` label would displace the request's path.
    - {port: http, path: /metrics, interval: 30s, honorLabels: true}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: service-from-prometheus
  namespace: headsmith
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: headsmith}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
          podSelector:
            matchLabels: {app.kubernetes.io/name: prometheus}
      ports: [{port: 3000}]
