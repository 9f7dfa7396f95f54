apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - deployment.yaml
  - scaling.yaml
  - network.yaml
  - deployer.yaml
configMapGenerator:
  # A registry component fills it in.
  - name: headsmith-service
    namespace: headsmith
    literals: [HEADSMITH_LOG_DAYS=30]
