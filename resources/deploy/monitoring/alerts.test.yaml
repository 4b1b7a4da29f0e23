# promtool test rules alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - name: a healthy pair of instances, one of them restarting, raises nothing
    interval: 1m
    input_series:
      - { series: 'up{job="headwater", instance="a"}', values: 1x30 }
      - { series: 'up{job="headwater", instance="b"}', values: 0x30 }
      - { series: 'headwater_workspace_ready{workspace="prod", instance="a"}', values: 1x30 }
      - { series: 'headwater_workspace_ready{workspace="prod", instance="b"}', values: 0x30 }
      - { series: 'headwater_http_requests_total{route="/api/v1/events", status="200"}', values: 0+100x30 }
      - { series: 'headwater_http_requests_total{route="/api/v1/events", status="400"}', values: 0+100x30 }
      - { series: 'headwater_http_requests_total{route="/readyz", status="503"}', values: 0+100x30 }
      - { series: 'headwater_owner_lag_seconds{workspace="prod", owner="pay", instance="a"}', values: 600x30 }
      - { series: 'headwater_owner_lag_seconds{workspace="prod", owner="pay", instance="b"}', values: 600x30 }
      - { series: 'headwater_destination_lag_records{workspace="prod", destination="hook"}', values: 3x30 }
      - series: headwater_destination_failures_total{workspace="prod", destination="hook"}
        values: 0+1x30
      - series: headwater_destination_delivered_total{workspace="prod", destination="hook"}
        values: 0+9x30
      - series: headwater_destination_dead_letters_total{workspace="prod", destination="hook"}
        values: 4x30
    promql_expr_test:
      - { expr: ALERTS, eval_time: 30m, exp_samples: [] }

  - name: each trouble raises its alert
    interval: 1m
    input_series:
      - { series: 'up{job="headwater", instance="a"}', values: 0x30 }
      - { series: 'headwater_workspace_ready{workspace="prod", instance="a"}', values: 0x30 }
      - { series: 'headwater_workspace_ready{workspace="test", instance="a"}', values: 1x30 }
      - { series: 'headwater_http_requests_total{route="/api/v1/events", status="200"}', values: 0+90x30 }
      - { series: 'headwater_http_requests_total{route="/api/v1/events", status="503"}', values: 0+10x30 }
      - { series: 'headwater_propagation_seconds_bucket{workspace="prod", le="5"}', values: 0+1x30 }
      - { series: 'headwater_propagation_seconds_bucket{workspace="prod", le="10"}', values: 0+9x30 }
      - { series: 'headwater_propagation_seconds_bucket{workspace="prod", le="+Inf"}', values: 0+9x30 }
      - { series: 'headwater_owner_lag_seconds{workspace="prod", owner="pay"}', values: 1000x30 }
      - { series: 'headwater_destination_lag_records{workspace="prod", destination="down"}', values: 1x30 }
      - series: headwater_destination_failures_total{workspace="prod", destination="down"}
        values: 0+1x30
      - series: headwater_destination_delivered_total{workspace="prod", destination="down"}
        values: 7x30
      - series: headwater_destination_lag_records{workspace="prod", destination="slow"}
        values: 20000x30
      - series: headwater_destination_delivered_total{workspace="prod", destination="idle"}
        values: 0x30
      - series: headwater_destination_dead_letters_total{workspace="prod", destination="picky"}
        values: 0x25 1x5
    promql_expr_test:
      - expr: count by (alertname, workspace, destination, owner) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { value: 1, labels: '{alertname="HeadwaterDown"}' }
          - { value: 1, labels: '{alertname="HeadwaterWorkspaceUnavailable", workspace="prod"}' }
          - { value: 1, labels: '{alertname="HeadwaterRequestsFailing"}' }
          - { value: 1, labels: '{alertname="HeadwaterPropagationSlow", workspace="prod"}' }
          - { value: 1, labels: '{alertname="HeadwaterOwnerBehind", workspace="prod", owner="pay"}' }
          - value: 1
            labels: '{alertname="HeadwaterDestinationStuck", workspace="prod", destination="down"}'
          - value: 1
            labels: '{alertname="HeadwaterDestinationBehind", workspace="prod", destination="slow"}'
          - value: 1
            labels: '{alertname="HeadwaterDestinationUnattended", workspace="prod", destination="idle"}'
          - { value: 1, labels: '{alertname="HeadwaterDeadLetters", workspace="prod", destination="picky"}' }
    alert_rule_test:
      - alertname: HeadwaterRequestsFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: 10% of requests fail
              description: Senders that do not retry lose their events. Look for status 500 or 503 in the log.
