apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - service
  - pipeline
replacements:
  - source: {kind: ServiceAccount, name: headsmith-pipeline, fieldPath: metadata.namespace}
    targets:
      - select: {kind: RoleBinding, name: headsmith-deployer}
        fieldPaths: [subjects.0.namespace]
