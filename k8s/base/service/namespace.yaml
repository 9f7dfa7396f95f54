apiVersion: v1
kind: Namespace
metadata:
  name: headsmith
  labels:
    pod-security.kubernetes.io/enforce: restricted
    # Enforcement looks only at pods. This speaks up when their Deployment is applied.
    pod-security.kubernetes.io/warn: restricted
