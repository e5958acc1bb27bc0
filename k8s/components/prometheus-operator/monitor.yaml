apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: flipdeck
  namespace: flipdeck
  # The kube-prometheus-stack chart takes only the monitors that bear the name of its Helm release.
  labels: {release: kube-prometheus-stack}
spec:
  selector:
    matchExpressions: [{key: app.kubernetes.io/name, operator: In, values: [table, bot, stats, web]}]
  podMetricsEndpoints:
    - port: metrics
      interval: 15s
      # The label that deploy/prometheus.yml gives too.
      relabelings:
        - {sourceLabels: [__meta_kubernetes_pod_container_name], targetLabel: service}
