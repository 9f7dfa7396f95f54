# MLflow, PostgreSQL and SeaweedFS, for those who have none. scripts/create-secrets makes the keys.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - mlflow.yaml
  - postgres.yaml
  - seaweedfs.yaml
  - network.yaml
configMapGenerator:
  - name: postgres
    namespace: headsmith
    files: [databases.sql]
  - name: seaweedfs
    namespace: headsmith
    files: [seaweedfs.sh, buckets.sh]
  - name: headsmith-service
    namespace: headsmith
    behavior: merge
    literals:
      - HEADSMITH_LOG=s3://headsmith-logs
      - AWS_ENDPOINT_URL=http://seaweedfs.headsmith.svc:8333
      - AWS_DEFAULT_REGION=us-east-1
  - name: headsmith-pipeline
    behavior: merge
    literals:
      - HEADSMITH_LOG=s3://headsmith-logs
      - HEADSMITH_REGISTRY=http://mlflow.headsmith.svc:5000
      - HEADSMITH_AWS_ENDPOINT_URL=http://seaweedfs.headsmith.svc:8333
      - HEADSMITH_AWS_DEFAULT_REGION=us-east-1
replacements:
  - source: {kind: ServiceAccount, name: headsmith-pipeline, fieldPath: metadata.namespace}
    targets:
      - select: {kind: NetworkPolicy, name: registry-from-pipeline}
        fieldPaths:
          - spec.ingress.0.from.0.namespaceSelector.matchLabels.[kubernetes.io/metadata.name]
