apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: headsmith
  namespace: headsmith
spec:
  groups:
    - name: headsmith
      rules:
        # BentoML counts probes and scrapes too, and they would drown a quiet desk's requests.
        - record: headsmith:requests:rate5m
          expr: >-
            sum by (http_response_code) (rate(bentoml_service_request_total{
              job="headsmith", endpoint!~"/(livez|readyz|metrics)"}[5m]))
        - alert: HeadsmithDown
          expr: absent(up{job="headsmith"} == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No Headsmith pod answers.
            description: "Look at the pods. If no release is pinned yet, run: headsmith deploy"
        - alert: HeadsmithFailing
          expr: >-
            sum(headsmith:requests:rate5m{http_response_code=~"429|5.."})
            / sum(headsmith:requests:rate5m) > 0.05
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: More than 5% of requests to Headsmith fail or are turned away.
            description: "If it began with a release, run: headsmith releases rollback"
        - alert: HeadsmithSlow
          expr: >-
            histogram_quantile(0.95, sum by (le) (rate(bentoml_service_request_duration_seconds_bucket{
              job="headsmith", endpoint!~"/(livez|readyz|metrics)"}[5m]))) > 1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: More than 5% of requests to Headsmith take over a second.
            description: Raise the autoscaler's maxReplicas, or the pods' CPU.
        - alert: HeadsmithLogFailing
          expr: sum(increase(headsmith_log_rows_total{job="headsmith", outcome!="written"}[30m])) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Headsmith answers, but can't write its prediction log.
            description: Check the object store, and the Secret headsmith-logger.
        - alert: HeadsmithMixedReleases
          expr: count(count by (service_version) (bentoml_service_request_total{job="headsmith"})) > 1
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: Headsmith's pods have served different releases for half an hour.
            description: "A rollout was left unfinished. Run: headsmith deploy"
