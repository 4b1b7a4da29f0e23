# Every instance reports the same consumer lag, and a destination moves among them, so gauges are read with max.
groups:
  - name: headwater
    rules:
      - alert: HeadwaterDown
        expr: absent(up{job="headwater"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No instance of Headwater can be scraped
          description: Check that it runs, and that Prometheus sends the config's metrics.secret.

      - alert: HeadwaterWorkspaceUnavailable
        expr: max by (workspace) (headwater_workspace_ready) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No instance can serve {{ $labels.workspace }}
          description: Kafka is away or refuses it. The log gives the cause and the cure.

      - alert: HeadwaterRequestsFailing
        expr: |
          sum(rate(headwater_http_requests_total{route=~"/api/.*", status=~"5.."}[5m]))
            / sum(rate(headwater_http_requests_total{route=~"/api/.*"}[5m])) > 0.05
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: '{{ $value | humanizePercentage }} of requests fail'
          description: Senders that do not retry lose their events. Look for status 500 or 503 in the log.

      - alert: HeadwaterPropagationSlow
        expr: |
          histogram_quantile(0.99, sum by (workspace, le) (rate(headwater_propagation_seconds_bucket[5m]))) > 5
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Events of {{ $labels.workspace }} take over 5 s to reach the cache
          description: An instance is short of CPU, or its clock is ahead of the broker's.

      - alert: HeadwaterDestinationStuck
        # A destination that is down may have delivered nothing for a while, however few events wait.
        expr: |
          max by (workspace, destination) (headwater_destination_lag_records) > 0
            and sum by (workspace, destination) (increase(headwater_destination_failures_total[10m])) > 0
            and sum by (workspace, destination) (increase(headwater_destination_delivered_total[10m])) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The destination {{ $labels.destination }} of {{ $labels.workspace }} takes nothing
          description: Its events wait in Kafka. The Service page shows its last error.

      - alert: HeadwaterDestinationBehind
        expr: max by (workspace, destination) (headwater_destination_lag_records) > 10000
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The destination {{ $labels.destination }} of {{ $labels.workspace }} is far behind
          description: It takes events more slowly than they come. Narrow its filter, or send it batches.

      - alert: HeadwaterDestinationUnattended
        expr: |
          count by (workspace, destination) (headwater_destination_delivered_total)
            unless count by (workspace, destination) (headwater_destination_lag_records)
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: No instance runs the destination {{ $labels.destination }} of {{ $labels.workspace }}
          description: The connection is read-only, or may not join the destination's consumer group.

      - alert: HeadwaterDeadLetters
        expr: sum by (workspace, destination) (increase(headwater_destination_dead_letters_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: The destination {{ $labels.destination }} of {{ $labels.workspace }} refused events
          description: They are in the dead-letter topic. Replay them once the cause is mended.

      - alert: HeadwaterOwnerBehind
        expr: max by (workspace, owner) (headwater_owner_lag_seconds) > 900
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: A consumer group of {{ $labels.owner }} on {{ $labels.workspace }} is over 15 minutes behind
          description: Route this by its owner label. A group that nobody uses any more counts too.
