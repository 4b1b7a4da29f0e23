"""OpenLineage's own client, and Monte Carlo's way of signing. Reads JSON on standard input."""
import hashlib
import hmac
import json
import sys
import unicodedata
import urllib.parse


def encode(texts):
    """Also lists the characters that this Python's Unicode does not have, which it escapes."""
    encoded = []
    for text in texts:
        body = json.loads(text)
        unknown = "".join(c for c in json.dumps(body, ensure_ascii=False) if unicodedata.category(c) == "Cn")
        try:
            encoded.append({"encoded": urllib.parse.urlencode(body), "unknown": unknown})
        except UnicodeEncodeError:
            encoded.append({"encoded": None, "unknown": unknown})
    return encoded


def sign(given):
    message = urllib.parse.urlencode(json.loads(given["body"])).encode("utf8")
    return hmac.new(given["secret"].encode(), message, hashlib.sha512).hexdigest()


def emit(given):
    from openlineage.client import OpenLineageClient
    from openlineage.client import event_v2 as ol
    from openlineage.client.facet_v2 import column_lineage_dataset as columns
    from openlineage.client.facet_v2 import documentation_dataset, ownership_job, schema_dataset
    from openlineage.client.uuid import generate_new_uuid

    auth = {"type": "api_key", "apiKey": given["token"]}
    transport = {"type": "http", "url": given["url"], "compression": "gzip", "auth": auth, "timeout": 30}
    client = OpenLineageClient(config={"transport": transport})
    kafka, warehouse = "kafka://" + given["broker"], "bigquery"
    owner = ownership_job.OwnershipJobFacet([ownership_job.Owner("team:analytics")])
    run, job = ol.Run(str(generate_new_uuid())), ol.Job("etl", "load-revenue", {"ownership": owner})
    schema = schema_dataset.SchemaDatasetFacet([schema_dataset.SchemaDatasetFacetFields(n) for n in ("buyer", "day")])
    masked = columns.InputField(kafka, "orders", "mail", [columns.Transformation("DIRECT", masking=True)])
    lineage = columns.ColumnLineageDatasetFacet({"buyer": columns.Fields([masked])})

    def revenue(facets):
        return [ol.OutputDataset(warehouse, "acme.mart.revenue", facets=facets)]

    about = documentation_dataset.DocumentationDatasetFacet("Revenue by day")
    described = ol.StaticDataset(warehouse, "acme.mart.revenue", facets={"documentation": about})
    start, end = "2026-01-05T10:00:00+00:00", "2026-01-05T10:05:00+00:00"
    for event in [
        ol.RunEvent(eventType=ol.RunState.START, eventTime=start, run=run, job=job,
                    inputs=[ol.InputDataset(kafka, "orders")], outputs=revenue({"schema": schema})),
        ol.RunEvent(eventType=ol.RunState.COMPLETE, eventTime=end, run=run, job=job,
                    outputs=revenue({"columnLineage": lineage})),
        ol.JobEvent(eventTime=end, job=ol.Job("bi", "dashboard"), inputs=[ol.InputDataset(warehouse, "acme.mart.revenue")]),
        ol.DatasetEvent(eventTime=end, dataset=described),
    ]:
        client.emit(event)


print(json.dumps({"encode": encode, "sign": sign, "emit": emit}[sys.argv[1]](json.load(sys.stdin.buffer))))
