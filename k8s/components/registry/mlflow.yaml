apiVersion: apps/v1
kind: Deployment
metadata:
  name: mlflow
  namespace: headsmith
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: mlflow}
  template:
    metadata:
      labels: {app.kubernetes.io/name: mlflow, app.kubernetes.io/component: registry}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: mlflow
          image: headsmith-mlflow:0.1.0
          command:
            - mlflow
            - server
            - --host=0.0.0.0
            - --port=5000
            - --workers=1
            - --backend-store-uri=postgresql+psycopg://mlflow@postgres:5432/mlflow
            # Clients get s3:// locations, so that serving pods never need this server.
            - --no-serve-artifacts
            - --default-artifact-root=s3://headsmith-releases
            - --allowed-hosts=mlflow.headsmith.svc:5000,localhost:*,127.0.0.1:*
          env:
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: postgres, key: MLFLOW_PASSWORD}
            - {name: MLFLOW_DISABLE_TELEMETRY, value: "true"}
            - {name: MLFLOW_MODEL_CATALOG_URI, value: ""}
            - {name: MLFLOW_SERVER_ENABLE_JOB_EXECUTION, value: "false"}
          # The service's read-only keys, with which the UI shows a release's reports.
          envFrom:
            - configMapRef: {name: headsmith-service}
            - secretRef: {name: headsmith-service}
          ports:
            - {name: http, containerPort: 5000}
          startupProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 5
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 100m, memory: 768Mi}
            limits: {cpu: "1", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: mlflow
  namespace: headsmith
spec:
  selector: {app.kubernetes.io/name: mlflow}
  ports:
    - {name: http, port: 5000}
