apiVersion: v1
kind: ServiceAccount
metadata:
  name: headsmith-pipeline
---
# What Kubeflow's own containers need inside a run. Headsmith's settings and secrets reach a pod
# through the kubelet, and need no rule.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: headsmith-pipeline
rules:
  # Argo's executor reports each step's result.
  - apiGroups: [argoproj.io]
    resources: [workflowtaskresults]
    verbs: [create, patch]
  # In a profile, Kubeflow's API authorises the driver's cache lookup and the launcher's entry.
  - apiGroups: [pipelines.kubeflow.org]
    resources: [runs]
    verbs: [get, list, createTask]
  # They look up the pod and the workflow that they run in,
  - apiGroups: [""]
    resources: [pods]
    verbs: [get]
  - apiGroups: [argoproj.io]
    resources: [workflows]
    verbs: [get]
  # and Kubeflow's artifact store.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [kfp-launcher]
    verbs: [get]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [mlpipeline-minio-artifact]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: headsmith-pipeline
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: headsmith-pipeline}
subjects:
  - {kind: ServiceAccount, name: headsmith-pipeline}
