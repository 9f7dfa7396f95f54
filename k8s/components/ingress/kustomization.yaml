# The service behind TLS, through Traefik. Its Secret is yours to make.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ingress.yaml
