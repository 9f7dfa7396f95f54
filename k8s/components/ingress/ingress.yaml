apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: headsmith
  namespace: headsmith
  annotations:
    traefik.ingress.kubernetes.io/router.entrypoints: websecure
    traefik.ingress.kubernetes.io/router.tls: "true"
spec:
  # API keys must travel only over TLS. Another controller needs its own annotations for that.
  ingressClassName: traefik
  tls:
    - hosts: [headsmith.example.com]
      secretName: headsmith-tls
  rules:
    - host: headsmith.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: headsmith
                port: {name: http}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: service-from-ingress
  namespace: headsmith
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: headsmith}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: traefik}
          podSelector:
            matchLabels: {app.kubernetes.io/name: traefik}
      ports: [{port: 3000}]
