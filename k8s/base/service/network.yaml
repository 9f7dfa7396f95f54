apiVersion: v1
kind: Service
metadata:
  name: headsmith
  namespace: headsmith
spec:
  selector: {app.kubernetes.io/name: headsmith}
  ports:
    - {name: http, port: 80, targetPort: http}
---
# Nothing in, and only DNS out, unless another policy allows it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: default
  namespace: headsmith
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
---
# A namespace has to opt in to reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: service-clients
  namespace: headsmith
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: headsmith}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {headsmith/client: "true"}
      ports:
        - port: 3000
