# Prometheus's alerts for one Flipdeck. docs/operate/telemetry.md says more on what to do about each.
# After a change, run `make rules`, which writes them for Kubernetes too.
groups:
  - name: flipdeck
    rules:
      - alert: NatsVolumeNearlyFull
        # From the kubelet, on Kubernetes.
        expr: >
          kubelet_volume_stats_available_bytes{namespace="flipdeck", persistentvolumeclaim=~"data-nats-.+"}
          / kubelet_volume_stats_capacity_bytes < 0.15
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.persistentvolumeclaim }} has {{ $value | humanizePercentage }} free."
          description: Grow the volume now. A cluster whose disks fill can lose the whole log.

      - alert: NatsDiskNearlyFull
        # From node_exporter, elsewhere. Set the mount points to those that can hold NATS's store.
        expr: >
          node_filesystem_avail_bytes{mountpoint=~"/|/var|/var/lib/docker|/data"}
          / node_filesystem_size_bytes < 0.15
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.mountpoint }} on {{ $labels.instance }} has {{ $value | humanizePercentage }} free."
          description: Make room now. A cluster whose disks fill can lose the whole log.

      - alert: FlipdeckLogNearlyFull
        expr: max by (stream) (flipdeck_log_bytes / (flipdeck_log_limit_bytes > 0)) > 0.8
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.stream }} is at {{ $value | humanizePercentage }} of its limit."
          description: Raise the limit, or delete runs or load tests, before new work is refused.

      - alert: FlipdeckLogFull
        # New tables are refused from 90%. The other streams take records until one does not fit.
        expr: >
          max by (stream) (flipdeck_log_bytes{stream=~".+_TABLES"} / (flipdeck_log_limit_bytes > 0)) >= 0.9
          or max by (stream) (flipdeck_log_bytes / (flipdeck_log_limit_bytes > 0)) >= 0.99
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.stream }} is at {{ $value | humanizePercentage }} of its limit, and refuses new work."
          description: Raise the limit, mend the archive, or delete runs or load tests.

      - alert: FlipdeckLogDamaged
        expr: max by (kind) (flipdeck_damaged_total) > 0
        labels: {severity: warning}
        annotations:
          summary: "A damaged {{ $labels.kind }} has been set aside."
          description: Run `flipdeck check`, and look at NATS's disks.

      - alert: FlipdeckLogUnavailable
        # A table replica reports the log's size only while NATS answers.
        expr: absent(flipdeck_log_bytes)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No table replica can read the log.
          description: Look at NATS's disks. If they are full, make room before restarting it.

      - alert: FlipdeckStreamLost
        expr: max by (stream) (flipdeck_log_lost) > 0
        labels: {severity: critical}
        annotations:
          summary: "NATS has lost {{ $labels.stream }}, or its newest records."
          description: Restore a backup, or run `flipdeck accept-loss` to go on without it.

      - alert: FlipdeckMovesFailing
        # Against stored moves alone, so that illegal ones can neither raise nor hide the share.
        expr: >
          sum(rate(flipdeck_failed_moves_total[2m]))
          / (sum(rate(flipdeck_failed_moves_total[2m])) + sum(rate(flipdeck_moves_total{outcome="stored"}[2m])))
          > 0.01
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of moves are refused through the server's fault."
          description: Run `flipdeck health` on a table replica, and read its log.

      - alert: FlipdeckProjectionBehind
        expr: max by (projection) (flipdeck_projection_lag_seconds) > 60
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The projection {{ $labels.projection }} is {{ $value | humanizeDuration }} behind the log."
          description: Check that stats and Postgres are running. If they are, add stats replicas.

      - alert: FlipdeckServiceDown
        # It does not use `up`, from which discovery removes a replica that has gone.
        expr: >
          absent(flipdeck_healthy{role="table"}) or absent(flipdeck_healthy{role="bot"})
          or absent(flipdeck_healthy{role="stats"}) or absent(flipdeck_healthy{role="web"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No replica of {{ $labels.role }} answers."
          description: Start one. If it stops again, its log says why.

      - alert: FlipdeckReplicaDown
        # The Prometheus Operator puts the namespace before the job's name.
        expr: up{job=~"(.+/)?flipdeck"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.service }} replica at {{ $labels.instance }} does not answer."
          description: Read its log, and restart it if it is frozen.

      - alert: FlipdeckReplicaMissing
        # In Compose a dead replica leaves DNS, and so `up`: all that shows is that there were more before.
        # Kubernetes knows how many are wanted, and kube-state-metrics tells.
        expr: >
          max_over_time((count by (service) (up{job="flipdeck"}))[30m:15s])
          - count by (service) (up{job="flipdeck"}) > 0
          or max by (service) (label_replace(
          kube_deployment_spec_replicas{namespace="flipdeck"} - kube_deployment_status_replicas_available,
          "service", "$1", "deployment", "(.+)")) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} is short of replicas, by {{ $value }}."
          description: Look for one that has stopped or cannot start. In Compose, scaling down fires this too.

      - alert: FlipdeckReplicaUnhealthy
        expr: flipdeck_healthy == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.role }} replica at {{ $labels.instance }} fails its health check."
          description: Run `flipdeck health` on it, which names each cause.

      - alert: FlipdeckBackupStale
        # For nightly backups, with two hours to spare.
        expr: time() - (max(flipdeck_last_backup_timestamp_seconds) > 0) > 26 * 3600
        labels: {severity: warning}
        annotations:
          summary: "The last good backup began {{ $value | humanizeDuration }} ago."
          description: Read the log of the last backup job, and run `flipdeck backup`.

      - alert: FlipdeckBackupMissing
        # Over an hour, so that a restart does not begin the wait again.
        expr: max(max_over_time(flipdeck_last_backup_timestamp_seconds[1h])) == 0
        for: 26h
        labels: {severity: warning}
        annotations:
          summary: This log has never been backed up.
          description: Run `flipdeck backup`, and schedule it nightly.

      - alert: FlipdeckArchiveBehind
        expr: max(flipdeck_archive_backlog_seconds) > 900
        # After an outage, or once a log first has an archive, catching up takes a while.
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Records should have moved to the archive {{ $value | humanizeDuration }} ago."
          description: Run `flipdeck archive`, which moves them or says why it cannot.
