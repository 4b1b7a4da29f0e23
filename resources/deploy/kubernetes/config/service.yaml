clusters:
  - name: prod
    bootstrap: kafka-bootstrap.kafka.svc:9092
    # For TLS and a login, add a client.properties to the Secret headwater:
    # properties: /var/run/headwater/secrets/client.properties
tokensFile: /var/run/headwater/tokens/tokens.json
metrics:
  secret: { file: /var/run/headwater/secrets/scrape-secret }
# A pod that is being deleted gets requests for a moment longer.
drainSeconds: 5
