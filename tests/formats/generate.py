"""Writes fixtures/records.json. Run it with the Python that scripts/setup/python-client.ts installs."""

import io
import json

import fastavro
import msgpack
from fastavro.schema import fingerprint, to_parsing_canonical_form
from samples import AVRO_ORDER, FIXTURES, PROTO_LINE, PROTO_ORDER, avro_schema, shop

order = avro_schema("order")
order["fields"][1]["type"] = avro_schema("customer")
customer = avro_schema("customer")


def written(write, *args, **options):
    out = io.BytesIO()
    write(out, *args, **options)
    return out.getvalue()


avro = written(fastavro.schemaless_writer, order, AVRO_ORDER)
records = {
    "avro": avro,
    "avroSingleObject": b"\xc3\x01" + bytes.fromhex(fingerprint(to_parsing_canonical_form(order), "CRC-64-AVRO")) + avro,
    "avroContainer": written(
        fastavro.writer, customer, [{"name": "Ana"}, {"name": "Bo", "email": "b@o"}], codec="deflate", sync_marker=b"s" * 16
    ),
    "protobuf": PROTO_ORDER.SerializeToString(),
    "protobufDescriptor": shop.DESCRIPTOR.serialized_pb,
    "protobufLine": PROTO_LINE.SerializeToString(),
    "msgpack": msgpack.packb(
        {"id": 2**64 - 1, "low": -(2**63), 7: [None, True, -200, 1.5], "__proto__": b"\xff", "at": msgpack.Timestamp(1772357400, 5)}
    ),
}
(FIXTURES / "records.json").write_text(json.dumps({name: data.hex() for name, data in records.items()}, indent=2) + "\n")
