"""Records as Python's own libraries know them. samples.ts has what they must decode to."""

import datetime as dt
import importlib
import json
import struct
import sys
import tempfile
import uuid
from decimal import Decimal
from pathlib import Path

import grpc_tools.protoc
from google.type import money_pb2

FIXTURES = Path(__file__).parent / "fixtures"
UTC = dt.timezone.utc

AVRO_ORDER = {
    "id": 9223372036854775807,
    "customer": {"name": 'Zoë "Z"', "email": None},
    "status": "PAID",
    "total": Decimal("12345678901234567890.10"),
    "refund": Decimal("-0.005"),
    "day": dt.date(2026, 3, 1),
    "opens": dt.time(9, 30, 0, 250000),
    "closes": dt.time(23, 59, 59, 999999),
    "placed": dt.datetime(2026, 3, 1, 9, 30, 0, 5000, UTC),
    "born": dt.datetime(1969, 12, 31, 23, 59, 59, 999999, UTC),
    "traced": 1772357400123456789,
    "local": dt.datetime(2026, 3, 1, 9, 30),
    "token": uuid.UUID("0e3f7a52-6c1d-4b8e-9a70-5d2c1f4e8b63"),
    "term": struct.pack("<III", 1, 2, 3000),
    "weight": struct.unpack("f", struct.pack("f", 0.1))[0],
    "ratios": [1.5, float("-inf")],
    "counts": {"b": -1, "1": 2},
    "note": "gift",
    "seal": b"\xff",
    "__proto__": True,
}


def avro_schema(name):
    return json.loads((FIXTURES / f"{name}.avsc").read_text())


def compile_protos():
    roots = [FIXTURES, Path(grpc_tools.__file__).parent / "_proto", Path(money_pb2.__file__).parents[2]]
    with tempfile.TemporaryDirectory() as out:
        flags = [f"-I{root}" for root in roots] + [f"--python_out={out}"]
        assert grpc_tools.protoc.main(["protoc", *flags, "shop/order.proto", "shop/customer.proto"]) == 0
        sys.path.insert(0, out)
        return importlib.import_module("shop.order_pb2")


shop = compile_protos()
PROTO_LINE = shop.Order.Line(sku="sku-1", count=2)
PROTO_ORDER = shop.Order(
    id=-9223372036854775808,
    customer={"full_name": "Zoë"},
    status="PAID",
    lines=[PROTO_LINE, {}],
    notes={-7: "late"},
    deltas=[-1, 9007199254740993],
    serial=18446744073709551615,
    hash=18446744073709551614,
    below=-5,
    weight=0.1,
    ratio=float("inf"),
    seal=b"\xff",
    voucher=0,
    placed_at={"seconds": 1772357400, "nanos": 5000},
    wait={"nanos": -500000000},
    coupon={"value": ""},
    price={"currency_code": "EUR", "units": 12},
)
PROTO_ORDER.extra.update({"tags": ["a", 1.5, None, {"deep": True}]})
