#!/bin/sh
# Prints new secrets as NAME=VALUE lines, for Compose's .env or a Kubernetes Secret. Hex is safe in a URL.
set -eu
for name in FLIPDECK_ADMIN_TOKEN NATS_PASSWORD NATS_READER_PASSWORD POSTGRES_PASSWORD GRAFANA_PASSWORD; do
    value=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')
    echo "$name=${value:?}"
done
