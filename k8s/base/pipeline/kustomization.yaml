apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# Where Kubeflow runs the pipeline's pods. For a profile, change this line and nothing else.
namespace: kubeflow
resources:
  - account.yaml
configMapGenerator:
  # A registry component fills it in. The pipeline asks for it by this name.
  - name: headsmith-pipeline
    options: {disableNameSuffixHash: true}
