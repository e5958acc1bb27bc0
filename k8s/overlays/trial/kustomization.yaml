# One of everything, small enough for a laptop's cluster.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - ../../base

images:
  - {name: flipdeck, newTag: 1.1.0}

configMapGenerator:
  - name: settings
    namespace: flipdeck
    behavior: merge
    # The site is reached by a forwarded port. Behind a gateway, put its public name here.
    literals: [FLIPDECK_WEB_HOSTS=localhost]

patches:
  - target: {kind: Deployment|StatefulSet}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 50m}
