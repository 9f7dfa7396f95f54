apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: service-to-object-store
  namespace: headsmith
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: headsmith}
  policyTypes: [Egress]
  egress:
    - to:
        # Your object store's addresses, and not the MLflow server's.
        - ipBlock: {cidr: 203.0.113.0/24}
      ports: [{port: 443}]
