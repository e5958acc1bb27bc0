# What the four services share: how they are replaced, and how Prometheus finds them.
- op: add
  path: /spec/strategy
  value:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
# A pod serves on until DNS has dropped its address.
- op: add
  path: /spec/template/spec/containers/0/lifecycle
  value:
    preStop:
      exec: {command: [sleep, "10"]}
# Cluster DNS may cache for 30 s, so clients must be able to find a new pod before an old one goes.
- op: add
  path: /spec/minReadySeconds
  value: 30
- op: add
  path: /spec/template/metadata/annotations
  value: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
