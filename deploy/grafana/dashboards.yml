apiVersion: 1
providers:
  - name: flipdeck
    type: file
    options: {path: /etc/grafana/dashboards}
