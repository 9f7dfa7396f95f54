# Two to ten serving pods on different nodes, with alerts. It needs the Prometheus Operator.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
components:
  - ../../components/registry # or own-registry
  - ../../components/monitoring
  # - ../../components/ingress
images:
  - {name: headsmith-service, newName: registry.example.com/headsmith-service}
  - {name: headsmith-mlflow, newName: registry.example.com/headsmith-mlflow}
patches:
  - path: scaling.yaml
