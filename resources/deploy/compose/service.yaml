clusters:
  - name: local
    bootstrap: kafka:19092
metrics:
  secret: { env: HEADWATER_SCRAPE_SECRET }
