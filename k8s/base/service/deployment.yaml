apiVersion: apps/v1
kind: Deployment
metadata:
  name: headsmith
  namespace: headsmith
spec:
  # The autoscaler owns `replicas`, and `headsmith deploy` the pod template's annotations.
  # Name either here, and applying again could reset it.
  selector:
    matchLabels: {app.kubernetes.io/name: headsmith}
  strategy:
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}
  template:
    metadata:
      labels: {app.kubernetes.io/name: headsmith}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The preStop delay, then the service's 20 s limit on a request.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        # The only container whose keys can read anything.
        - name: fetch
          image: headsmith-service:0.1.0
          command: [python3, -m, headsmith_services.fetch, /release/bento]
          workingDir: /opt/fetch
          env:
            - name: HEADSMITH_BENTO_URL
              valueFrom:
                fieldRef: {fieldPath: "metadata.annotations['headsmith/url']"}
            - name: HEADSMITH_BENTO_CHECKSUM
              valueFrom:
                fieldRef: {fieldPath: "metadata.annotations['headsmith/checksum']"}
          envFrom:
            - configMapRef: {name: headsmith-service}
            - secretRef: {name: headsmith-service}
          # `headsmith deploy` shows these last words when a rollout fails.
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: "1", memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: release, mountPath: /release}
            - {name: tmp, mountPath: /tmp}
      containers:
        - name: service
          image: headsmith-service:0.1.0
          command: [bentoml, serve, /release/bento, --host, 0.0.0.0, --port, "3000"]
          env:
            - name: OMP_NUM_THREADS
              valueFrom:
                resourceFieldRef: {resource: limits.cpu}
            # A file, because the kubelet keeps it up to date, so keys rotate without a restart.
            - {name: HEADSMITH_API_KEYS_FILE, value: /keys/keys}
          envFrom:
            - configMapRef: {name: headsmith-service}
            # These keys can add to the prediction log, and can't read it.
            - secretRef: {name: headsmith-logger}
          ports:
            - {name: http, containerPort: 3000}
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            failureThreshold: 90
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /livez, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # A connection made after SIGTERM hangs, so wait until the Service sends no more.
            preStop:
              sleep: {seconds: 10}
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {cpu: "2", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: release, mountPath: /release, readOnly: true}
            - {name: keys, mountPath: /keys, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: keys, secret: {secretName: headsmith-api}}
        - {name: release, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
