# In place of the registry component, for an MLflow server and an object store that you run.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - network.yaml
configMapGenerator:
  - name: headsmith-service
    namespace: headsmith
    behavior: merge
    literals:
      - HEADSMITH_LOG=s3://example-logs/headsmith
      - AWS_ENDPOINT_URL=https://s3.example.com
      - AWS_DEFAULT_REGION=us-east-1
  - name: headsmith-pipeline
    behavior: merge
    literals:
      - HEADSMITH_LOG=s3://example-logs/headsmith
      - HEADSMITH_REGISTRY=https://mlflow.example.com
      - HEADSMITH_AWS_ENDPOINT_URL=https://s3.example.com
      - HEADSMITH_AWS_DEFAULT_REGION=us-east-1
