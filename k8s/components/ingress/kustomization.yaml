# The service behind TLS and a password, through Traefik. Both Secrets are yours to make.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ingress.yaml
