# MLflow asks for no credentials, so these policies are what keeps the registry private.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: registry-from-pipeline
  namespace: headsmith
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: registry}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kubeflow}
          podSelector:
            matchLabels: {app.kubernetes.io/name: headsmith-pipeline}
      ports: [{port: 5000}, {port: 5432}, {port: 8333}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: postgres-from-mlflow
  namespace: headsmith
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: postgres}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: mlflow}
      ports: [{port: 5432}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: seaweedfs-from-readers
  namespace: headsmith
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: seaweedfs}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: headsmith}
        - podSelector:
            matchLabels: {app.kubernetes.io/name: mlflow}
      ports: [{port: 8333}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: mlflow-to-stores
  namespace: headsmith
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: mlflow}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/component: registry}
      ports: [{port: 5432}, {port: 8333}]
---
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
        - podSelector:
            matchLabels: {app.kubernetes.io/name: seaweedfs}
      ports: [{port: 8333}]
