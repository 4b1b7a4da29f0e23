global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files:
  - /etc/prometheus/alerts.yaml
scrape_configs:
  - job_name: headwater
    authorization:
      credentials_file: /run/secrets/scrape-secret
    static_configs:
      - targets: ['headwater:8420']
