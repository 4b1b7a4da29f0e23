"""The fleet's librdkafka producers. The argument is the plan's file."""

import itertools
import json
import os
import sys
import threading
import time
import traceback

from confluent_kafka import Producer

with open(sys.argv[1], encoding="utf-8") as file:
    plan = json.load(file)


def produce(member):
    transactional = "transactionalId" in member
    config = {
        "bootstrap.servers": plan["bootstrap"],
        "security.protocol": "SASL_PLAINTEXT",
        "sasl.mechanism": "PLAIN",
        "sasl.username": member["user"],
        "sasl.password": member["password"],
        "enable.idempotence": member["kind"] != "plain",
        "client.id": member.get("clientId"),
        "transactional.id": member.get("transactionalId"),
    }
    producer = Producer({key: value for key, value in config.items() if value is not None})
    if transactional:
        producer.init_transactions()
    for turn in itertools.count():
        named = "header" in member and os.path.exists(plan["headersSwitch"])
        headers = {member["header"]: member["app"]} if named else {}
        if transactional:
            producer.begin_transaction()
        for topic in member["topics"]:
            producer.produce(topic, member["value"], f"key-{turn % 7}", headers=headers)
        producer.flush()
        if transactional:
            producer.commit_transaction()
        time.sleep(plan["pauseMs"] / 1000)


def fail(failure):
    traceback.print_exception(failure.exc_value)
    os._exit(1)


threading.excepthook = fail
for each in plan["members"]:
    if each["library"] == "librdkafka":
        threading.Thread(target=produce, args=[each], daemon=True).start()

# The input closes when the benchmark ends, however it ends.
sys.stdin.read()
os._exit(0)
