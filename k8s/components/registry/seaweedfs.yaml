apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: seaweedfs
  namespace: headsmith
spec:
  serviceName: seaweedfs
  selector:
    matchLabels: {app.kubernetes.io/name: seaweedfs}
  template:
    metadata:
      labels: {app.kubernetes.io/name: seaweedfs, app.kubernetes.io/component: registry}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: seaweedfs
          image: docker.io/chrislusf/seaweedfs:4.18
          command: [sh, /scripts/seaweedfs.sh, -dir=/data, -s3.ip.bind=0.0.0.0]
          envFrom:
            - secretRef: {name: seaweedfs}
          ports:
            - {name: s3, containerPort: 8333}
          startupProbe:
            exec:
              command: [sh, /scripts/buckets.sh, -master=127.0.0.1:9333]
            timeoutSeconds: 30
            failureThreshold: 20
          readinessProbe:
            httpGet: {path: /healthz, port: s3}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: s3}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: scripts, mountPath: /scripts}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: scripts, configMap: {name: seaweedfs}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 50Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: seaweedfs
  namespace: headsmith
spec:
  selector: {app.kubernetes.io/name: seaweedfs}
  ports:
    - {name: s3, port: 8333}
