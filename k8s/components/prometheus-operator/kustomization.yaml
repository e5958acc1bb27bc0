# The Prometheus Operator ignores the pods' prometheus.io annotations, and scrapes what a PodMonitor names.
# List this after the keda component, which it points at the Operator's Prometheus.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - monitor.yaml

patches:
  - target: {kind: ScaledObject, name: bot}
    patch: |
      - {op: replace, path: /spec/triggers/0/metadata/serverAddress, value: "http://prometheus-operated.monitoring:9090"}
      - {op: replace, path: /spec/triggers/1/metadata/serverAddress, value: "http://prometheus-operated.monitoring:9090"}
