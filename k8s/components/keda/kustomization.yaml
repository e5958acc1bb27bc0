# Scales the bots on queue depth. It needs KEDA, and a Prometheus that scrapes `table`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - bot.yaml

patches:
  # Otherwise each apply would undo the autoscaler's count.
  - target: {kind: Deployment, name: bot}
    patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: bot
      spec:
        replicas: null
