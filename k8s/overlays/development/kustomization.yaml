# One or two small serving pods and the bundled registry, with images loaded onto the nodes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
components:
  - ../../components/registry
patches:
  - target: {kind: Deployment, name: headsmith}
    patch: |-
      - op: replace
        path: /spec/template/spec/containers/0/resources/requests
        value: {cpu: 250m, memory: 512Mi}
