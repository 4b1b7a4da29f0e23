"""Builds each event on standard input again from OpenLineage's own classes, and prints what the client would send.

The classes are generated from the spec. They refuse a missing or an unknown key, and know each schema's address.
"""
import json
import sys
import typing

import attr
from openlineage.client import event_v2, facet_v2
from openlineage.client.serde import Serde


def build(cls, given):
    hints = typing.get_type_hints(cls)
    names = {field.name: field.alias for field in attr.fields(cls) if field.init}
    # The class gives these itself.
    own = {key: value for key, value in given.items() if key not in ("schemaURL", "_schemaURL")}
    return cls(**{names[key]: convert(hints[key], value) for key, value in own.items()})


def facet(holder, name, given):
    module = getattr(facet_v2, "".join("_" + c.lower() if c.isupper() else c for c in name) + "_" + holder.lower())
    return build(getattr(module, name[0].upper() + name[1:] + holder + "Facet"), given)


def convert(hint, value):
    origin, args = typing.get_origin(hint), typing.get_args(hint)
    if type(None) in args:
        return convert(args[0], value)
    if not isinstance(value, dict if attr.has(hint) else origin or hint):
        raise TypeError(f"{value!r} is no {hint}")
    if origin is list:
        return [convert(args[0], each) for each in value]
    if origin is dict and args[1].__name__ in ("DatasetFacet", "JobFacet"):
        return {name: facet(args[1].__name__[: -len("Facet")], name, each) for name, each in value.items()}
    if origin is dict:
        return {name: convert(args[1], each) for name, each in value.items()}
    return build(hint, value) if attr.has(hint) else value


events = [build(event_v2.JobEvent if "job" in each else event_v2.DatasetEvent, each) for each in json.load(sys.stdin)]
print(json.dumps([Serde.to_dict(event) for event in events]))
