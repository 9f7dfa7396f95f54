# The promotion lock. It has no spec here, so applying again never takes it from its holder.
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: headsmith
  namespace: headsmith
---
# All that a promotion and `headsmith deploy` need. Bind people to it too.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: headsmith-deployer
  namespace: headsmith
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [headsmith]
    verbs: [get, update]
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [headsmith]
    verbs: [get, patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: headsmith-deployer
  namespace: headsmith
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: headsmith-deployer}
subjects:
  - {kind: ServiceAccount, name: headsmith-pipeline, namespace: kubeflow}
---
# RBAC can't narrow a patch to some fields, and whoever may change a pod's spec may mount any
# Secret in its namespace.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: headsmith-pipeline-only-pins
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [UPDATE]}
  matchConditions:
    - name: by-the-pipeline
      expression: request.userInfo.username.endsWith(':headsmith-pipeline')
  validations:
    - expression: >-
        object.spec.template.spec == oldObject.spec.template.spec &&
        object.spec.template.metadata.labels == oldObject.spec.template.metadata.labels
      message: The pipeline may change which release the pods serve, but not the pods themselves.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: headsmith-pipeline-only-pins
spec:
  policyName: headsmith-pipeline-only-pins
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: headsmith}
