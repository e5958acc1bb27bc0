# A nightly backup of the log to a volume of its own, and a job that restores the newest.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - jobs.yaml

patches:
  - path: pod.patch.yaml
    target: {kind: CronJob, name: backup|restore}

images:
  - {name: flipdeck, newTag: 1.1.0}
