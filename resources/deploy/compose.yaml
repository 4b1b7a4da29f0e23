# Kafka, the service and Prometheus on one machine, to try them out. From this folder:
#   export HEADWATER_SCRAPE_SECRET=$(openssl rand -hex 24)
#   docker compose up --build --wait
#   docker compose exec headwater node dist/main/cli.js token create ci --role editor
name: headwater

services:
  kafka:
    image: apache/kafka:4.3.1
    environment:
      # Tokens and entities are tied to it, so it must outlast the container.
      CLUSTER_ID: aGVhZHdhdGVyLWNvbXBvcw
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://localhost:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    ports:
      - 127.0.0.1:9092:9092
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, 'localhost:9092']
      interval: 10s
      timeout: 15s
      retries: 12

  headwater:
    image: headwater:0.1.0
    build:
      context: ../..
      dockerfile: resources/deploy/Dockerfile
    depends_on:
      kafka:
        condition: service_healthy
    environment:
      HEADWATER_SCRAPE_SECRET: ${HEADWATER_SCRAPE_SECRET:?Set it to a random text}
    ports:
      - 127.0.0.1:8420:8420
    volumes:
      - headwater:/data
      - ./compose/service.yaml:/etc/headwater/service.yaml:ro
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']
    stop_grace_period: 30s
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    secrets: [scrape-secret]
    volumes:
      - prometheus:/prometheus
      - ./compose/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yaml:/etc/prometheus/alerts.yaml:ro

secrets:
  scrape-secret:
    environment: HEADWATER_SCRAPE_SECRET

volumes:
  kafka:
  headwater:
  prometheus:
