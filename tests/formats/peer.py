"""Confluent's client as the other party. Usage: peer.py write|read BOOTSTRAP REGISTRY PREFIX

`write` puts one record in each topic PREFIX.<case>. `read` prints, for each case, whether each record equals it.
"""

import faulthandler
import json
import sys
from datetime import timedelta

from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka.schema_registry import Schema, SchemaReference, SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONDeserializer, JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from samples import AVRO_ORDER, FIXTURES, PROTO_LINE, PROTO_ORDER, shop

# The native client can wait for ever: fail with the line that waits, before the test times out.
faulthandler.dump_traceback_later(120, exit=True)

action, bootstrap, url, prefix = sys.argv[1:]
# Apicurio now and then leaves a request unanswered. The client tries again, but has no timeout by default.
registry = SchemaRegistryClient({"url": url, "timeout": 10})
kafka = {"bootstrap.servers": bootstrap, "broker.address.family": "v4"}

JSON_ORDER = {"id": 12345678901234567890, "sku": "sku-1"}
JSON_SCHEMA = json.dumps({"title": "Order", "type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]})
VALUES = {"avro": AVRO_ORDER, "protobuf": PROTO_ORDER, "nested": PROTO_LINE, "json": JSON_ORDER, "header": PROTO_LINE}


def id_in_header(payload, context, schema_id):
    """The client's own header form needs a GUID, which Apicurio does not give."""
    context.headers.append(("__value_schema_id", schema_id.id_to_bytes()))
    return payload


def serializers():
    customer = f"{prefix}.customer"
    registry.register_schema(customer, Schema((FIXTURES / "customer.avsc").read_text(), "AVRO"))
    order = Schema((FIXTURES / "order.avsc").read_text(), "AVRO", [SchemaReference("shop.people.Customer", customer, 1)])
    return {
        "avro": AvroSerializer(registry, order),
        "protobuf": ProtobufSerializer(shop.Order, registry),
        "nested": ProtobufSerializer(shop.Order.Line, registry),
        "json": JSONSerializer(JSON_SCHEMA, registry),
        "header": ProtobufSerializer(shop.Order.Line, registry, {"schema.id.serializer": id_in_header}),
    }


def write():
    producer = Producer(kafka)
    for case, serialize in serializers().items():
        context = SerializationContext(f"{prefix}.{case}", MessageField.VALUE, [])
        value = serialize(VALUES[case], context)
        producer.produce(context.topic, value, headers=context.headers)
    assert producer.flush(60) == 0


def read():
    line = ProtobufDeserializer(shop.Order.Line)
    deserializers = {
        "avro": AvroDeserializer(registry),
        "protobuf": ProtobufDeserializer(shop.Order),
        "nested": line,
        "json": JSONDeserializer(JSON_SCHEMA, schema_registry_client=registry),
    }
    consumer = Consumer({**kafka, "group.id": prefix, "enable.auto.commit": False})
    # fastavro reads a duration as a timedelta, with 30 days to a month.
    expected = {**VALUES, "avro": {**AVRO_ORDER, "term": timedelta(days=32, seconds=3)}}
    results = {}
    for case, deserialize in deserializers.items():
        place = TopicPartition(f"{prefix}.{case}", 0, 0)
        consumer.assign([place])
        records = consumer.consume(consumer.get_watermark_offsets(place)[1], 60)
        context = SerializationContext(place.topic, MessageField.VALUE)
        results[case] = [deserialize(record.value(), context) == expected[case] for record in records]
    consumer.close()
    print(json.dumps(results))


{"write": write, "read": read}[action]()
