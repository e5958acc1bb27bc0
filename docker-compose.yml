# Flipdeck on one machine. See docs/operate/deploying.md.
#   make secrets && docker compose up --build --wait

# Every service gets all of .env, with these laid over it.
x-settings: &settings
  FLIPDECK_ADMIN_TOKEN: ${FLIPDECK_ADMIN_TOKEN:?run make secrets}
  FLIPDECK_TABLE_ADDRESS: table:7700
  FLIPDECK_BOT_ADDRESS: bot:7701
  FLIPDECK_STATS_ADDRESS: stats:7702
  FLIPDECK_WEB_ADDRESS: web:7780
  FLIPDECK_METRICS_LISTEN: 0.0.0.0:9464
  # With 1 GiB of load reports, these must fit NATS_MAX_FILE_STORE.
  FLIPDECK_ARENA_LOG_BYTES: ${FLIPDECK_ARENA_LOG_BYTES:-8GiB}
  FLIPDECK_TABLE_LOG_BYTES: ${FLIPDECK_TABLE_LOG_BYTES:-4GiB}
  FLIPDECK_LOAD_LOG_BYTES: ${FLIPDECK_LOAD_LOG_BYTES:-2GiB}
  # Blanked, so that scaling one service replaces no container of another.
  TABLE_REPLICAS: ""
  BOT_REPLICAS: ""
  STATS_REPLICAS: ""
  TABLE_PORTS: ""
  # Secrets are blanked here, and given back below to the services that need them.
  NATS_PASSWORD: ""
  NATS_READER_PASSWORD: ""
  POSTGRES_PASSWORD: ""
  GRAFANA_PASSWORD: ""
  FLIPDECK_BACKEND_KEY: ""
  AWS_SECRET_ACCESS_KEY: ""
  AWS_SESSION_TOKEN: ""

x-archive: &archive
  # For a bucket, see docs/operate/archive.md.
  FLIPDECK_ARCHIVE_URL: ${FLIPDECK_ARCHIVE_URL:-/archive}
  AWS_SECRET_ACCESS_KEY:
  AWS_SESSION_TOKEN:

x-nats-url: &nats-url nats://flipdeck:${NATS_PASSWORD:?run make secrets}@nats:4222

x-healthcheck: &healthcheck
  interval: 10s
  timeout: 8s
  retries: 3
  start_period: 30s

x-flipdeck: &flipdeck
  build: .
  env_file: [{path: .env, required: false}]
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 15s
  depends_on:
    nats: {condition: service_healthy}

services:
  table:
    <<: *flipdeck
    command: [serve, table]
    scale: ${TABLE_REPLICAS:-1}
    volumes: ["archive:/archive"]
    environment:
      <<: [*archive, *settings]
      FLIPDECK_LISTEN: 0.0.0.0:7700
      FLIPDECK_NATS_URL: *nats-url
      # These may also come from the shell. See docs/guides/apps/players.md.
      FLIPDECK_BACKEND_KEY:
      FLIPDECK_JWKS_URL:
      FLIPDECK_JWT_ISSUER:
      FLIPDECK_JWT_AUDIENCE:
      FLIPDECK_REQUIRE_LOGIN:
    # One port for each replica. Docker takes a range's ports in turn, so with any to spare, 7700 could go unused.
    ports: ["127.0.0.1:${TABLE_PORTS:-7700}:7700"]
    healthcheck:
      <<: *healthcheck
      test: [CMD, flipdeck, health, "127.0.0.1:7700"]

  bot:
    <<: *flipdeck
    command: [serve, bot]
    scale: ${BOT_REPLICAS:-1}
    environment:
      <<: *settings
      FLIPDECK_LISTEN: 0.0.0.0:7701
      FLIPDECK_NATS_URL: *nats-url
    healthcheck:
      <<: *healthcheck
      test: [CMD, flipdeck, health, "127.0.0.1:7701"]

  stats:
    <<: *flipdeck
    command: [serve, stats]
    scale: ${STATS_REPLICAS:-1}
    volumes: ["archive:/archive:ro"]
    environment:
      <<: [*archive, *settings]
      FLIPDECK_LISTEN: 0.0.0.0:7702
      FLIPDECK_NATS_URL: *nats-url
      FLIPDECK_POSTGRES_URL: postgresql://flipdeck:${POSTGRES_PASSWORD:?run make secrets}@postgres:5432/flipdeck
    depends_on:
      nats: {condition: service_healthy}
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *healthcheck
      test: [CMD, flipdeck, health, "127.0.0.1:7702"]

  web:
    <<: *flipdeck
    command: [serve, web]
    environment:
      <<: *settings
      FLIPDECK_LISTEN: 0.0.0.0:7780
      # The service cannot see that its port is published on loopback alone. Behind a proxy, set your name in .env.
      FLIPDECK_WEB_HOSTS: ${FLIPDECK_WEB_HOSTS:-localhost}
      # A proxy on this machine calls from an address of Docker's network.
      FLIPDECK_TRUSTED_PROXIES: ${FLIPDECK_TRUSTED_PROXIES:-10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,fc00::/7}
    ports: ["127.0.0.1:7780:7780"]
    depends_on:
      # Not service_healthy: with a full log, `table` is unhealthy and still worth calling.
      table: {condition: service_started}
    healthcheck:
      <<: *healthcheck
      test: [CMD, flipdeck, health, "http://127.0.0.1:7780"]

  nats:
    image: nats:2.15.3-alpine
    command: [nats-server, --config, /etc/nats/nats.conf]
    environment:
      # NATS parses a variable's value, and would take a leading digit for a number.
      QUOTED_PASSWORD: '"${NATS_PASSWORD:?run make secrets}"'
      # With no password of its own, the reader is open only to those who have the services'.
      QUOTED_READER_PASSWORD: '"${NATS_READER_PASSWORD:-${NATS_PASSWORD:?run make secrets}}"'
      NATS_MAX_FILE_STORE: ${NATS_MAX_FILE_STORE:-16GB}
    # For consumers of the feed. A NATS that is installed on this machine may have 4222.
    ports: ["127.0.0.1:7722:4222"]
    volumes:
      - ./deploy/nats.conf:/etc/nats/nats.conf:ro
      - nats:/data
    restart: unless-stopped
    # Lame duck mode, which tells the services to hold their requests until it is back.
    stop_signal: SIGUSR2
    stop_grace_period: 60s
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]

  postgres:
    image: postgres:17
    # Recycled files of the write-ahead log would keep erased names.
    command: [postgres, -c, wal_recycle=off]
    environment:
      POSTGRES_USER: flipdeck
      POSTGRES_DB: flipdeck
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run make secrets}
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256mb
    restart: unless-stopped
    healthcheck:
      <<: *healthcheck
      # Over TCP, since the server that first fills the volume listens only on its socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, flipdeck]

  prometheus:
    profiles: [observe]
    image: prom/prometheus:v3.5.0
    volumes:
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped

  jaeger:
    profiles: [observe]
    image: jaegertracing/jaeger:2.10.0
    ports: ["127.0.0.1:16686:16686"]
    restart: unless-stopped

  grafana:
    profiles: [observe]
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run make secrets}
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/flipdeck.json
    volumes:
      - ./deploy/grafana/datasources.yml:/etc/grafana/provisioning/datasources/flipdeck.yml:ro
      - ./deploy/grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/flipdeck.yml:ro
      - ./deploy/grafana/flipdeck.json:/etc/grafana/dashboards/flipdeck.json:ro
    ports: ["127.0.0.1:3000:3000"]
    restart: unless-stopped

volumes:
  archive:
  nats:
  postgres:
  prometheus:
