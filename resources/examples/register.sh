#!/bin/sh
# Registers an application with `headwater serve`, and tags it.
#   HEADWATER_URL=… HEADWATER_TOKEN=… HEALTH_URL=… sh register.sh
set -eu

# curl tries again after 429 and 503, and waits as long as Retry-After says.
send() {
  curl --silent --show-error --fail-with-body --retry 5 --write-out '\n' "${HEADWATER_URL:?}$1" \
    --header "Authorization: Bearer ${HEADWATER_TOKEN:?}" \
    --header "Idempotency-Key: $(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')" \
    --header 'Content-Type: application/json' \
    --data-binary @-
}

send /api/v1/apps/external <<JSON
{
  "name": "billing",
  "metadata": { "owner": "finance", "version": "2.4.0" },
  "input": [{ "name": "orders" }],
  "output": [{ "name": "invoices" }],
  "clientIds": ["billing-*"],
  "groups": ["billing"],
  "runners": [{ "url": "${HEALTH_URL:?}" }]
}
JSON

send /api/v1/events <<'JSON'
{ "subject": "app://billing", "field": "tag:tier-1", "value": true }
JSON
