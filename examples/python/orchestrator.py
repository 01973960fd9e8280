#!/usr/bin/python3
"""A two-step workflow over Slotgate's wire format, which docs/guides/writing-a-client.md describes.

    sudo apt-get install python3-avro python3-confluent-kafka
    (umask 077; ./slotgate client-config --format librdkafka > kafka.conf)
    ./slotgate schema Request > Request.avsc
    examples/python/orchestrator.py kafka.conf Request.avsc
"""

import argparse
import io
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import avro.io
import avro.schema
from confluent_kafka import Consumer, KafkaError, KafkaException, Message, Producer, TopicPartition

REQUESTS, RESULTS, SCHEMAS = "slotgate.requests", "slotgate.results", "slotgate.schemas"
MAGIC = b"\xc3\x01"
BROKER_SECONDS = 30
RESULT_SECONDS = 120

Event = dict[str, Any]


def fingerprint(schema: avro.schema.Schema) -> bytes:
    """CRC-64-AVRO of the parsing canonical form, little-endian."""
    crc = polynomial = 0xC15D213AA4D7A795
    for byte in schema.canonical_form.encode():
        crc ^= byte
        for _ in range(8):
            crc = (crc >> 1) ^ (polynomial if crc & 1 else 0)
    return crc.to_bytes(8, "little")


class Reader:
    """Reads every partition of a topic, from its start or from its present end. It joins no group."""

    def __init__(self, settings: dict[str, str], topic: str, *, from_start: bool) -> None:
        # librdkafka demands a group id even of a consumer that commits nothing. A fleet's ACLs allow this one.
        own = {"group.id": "slotgate.orchestrator", "enable.auto.commit": False, "enable.partition.eof": from_start}
        self._consumer = Consumer(settings | own)
        metadata = self._consumer.list_topics(topic, timeout=BROKER_SECONDS).topics[topic]
        if metadata.error:
            raise KafkaException(metadata.error)
        partitions = [TopicPartition(topic, number) for number in metadata.partitions]
        for partition in partitions:
            # A number, since OFFSET_END is looked up later, by when a quick result could have gone by.
            start, end = self._consumer.get_watermark_offsets(partition, timeout=BROKER_SECONDS)
            partition.offset = start if from_start else end
        self._consumer.assign(partitions)

    def records(self, seconds: float) -> Iterator[Message]:
        """Yields until the time is up or, if read from the start, until a partition ends."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            record = self._consumer.poll(0.5)
            if record is None:
                continue
            if record.error() is None:
                yield record
            elif record.error().code() == KafkaError._PARTITION_EOF:
                return
            else:
                raise KafkaException(record.error())

    def close(self) -> None:
        self._consumer.close()


class Slotgate:
    """Sends one request at a time, and waits for its result."""

    def __init__(self, settings: dict[str, str], request_schema: str) -> None:
        self._settings = settings
        self._schema = avro.schema.parse(request_schema)
        self._fingerprint = fingerprint(self._schema)
        self._writers: dict[str, bytes] = {}
        self._results = Reader(settings, RESULTS, from_start=False)
        self._producer = Producer(settings | {"enable.idempotence": True, "partitioner": "murmur2_random"})
        self._write(SCHEMAS, self._fingerprint.hex(), request_schema.encode())

    def send(self, request: Event) -> Event:
        attempt = uuid.uuid4().hex.encode()
        self._write(REQUESTS, request["id"], self._encode(request), attempt=attempt)
        for record in self._results.records(RESULT_SECONDS):
            if record.key() == request["id"].encode() and ("attempt", attempt) in (record.headers() or []):
                return self._decode(record.value())
        raise TimeoutError(f"no result for {request['id']}: send it again with that id, and it will not run twice")

    def close(self) -> None:
        self._results.close()

    def _write(self, topic: str, key: str, value: bytes, **headers: bytes) -> None:
        def check(error: KafkaError | None, _: Message) -> None:
            if error:
                raise KafkaException(error)

        self._producer.produce(topic, value, key, headers=headers, on_delivery=check)
        if self._producer.flush(BROKER_SECONDS):
            raise TimeoutError(f"the broker has not confirmed {key} on {topic}")

    def _encode(self, request: Event) -> bytes:
        defaults = {field.name: field.default for field in self._schema.fields if field.has_default}
        body = io.BytesIO()
        avro.io.DatumWriter(self._schema).write(defaults | request, avro.io.BinaryEncoder(body))
        return MAGIC + self._fingerprint + body.getvalue()

    def _decode(self, value: bytes) -> Event:
        if value[:2] != MAGIC:
            raise ValueError("the result is not in Avro's single-object encoding")
        key = value[2:10].hex()
        if key not in self._writers:
            with closing(Reader(self._settings, SCHEMAS, from_start=True)) as schemas:
                self._writers = {record.key().decode(): record.value() for record in schemas.records(BROKER_SECONDS)}
        writer = avro.schema.parse(self._writers[key].decode())
        return avro.io.DatumReader(writer).read(avro.io.BinaryDecoder(io.BytesIO(value[10:])))


def run_workflow(slotgate: Slotgate, folder: str, user: str | None) -> bool:
    """One step writes numbers and the next adds them, at first without the grant that it needs."""
    run = uuid.uuid4().hex[:8]

    def launch(step: str, script: str, **fields: Any) -> Event:
        request = {"kind": "launch", "id": f"{run}-{step}", "user": user, "labels": {"run": run}}
        result = slotgate.send(request | {"command": ["sh", "-c", script], "failOnDenial": True} | fields)
        print(f"{step}: {result['status']} {result['message'] or ''}".rstrip())
        for denial in result["denials"]:
            print(f"  {denial['code']}  {denial['message']}\n  fix  {denial['fix']}")
        return result

    numbers = launch("numbers", "seq 10 > numbers.txt", outputDir=f"{folder}/numbers", outputs=["numbers.txt"])
    if numbers["status"] != "SUCCEEDED":
        return False

    add = "awk '{ sum += $1 } END { print sum }' ../numbers/numbers.txt > sum.txt"
    launch("sum-ungranted", add, outputDir=f"{folder}/sum", outputs=["sum.txt"])
    total = launch("sum", add, outputDir=f"{folder}/sum", outputs=["sum.txt"], read=[f"{folder}/numbers"])
    if total["status"] != "SUCCEEDED":
        return False
    print("the sum is", total["outputs"][0]["text"].strip())
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("settings", type=Path, help="from: slotgate client-config --format librdkafka")
    parser.add_argument("schema", type=Path, help="from: slotgate schema Request")
    parser.add_argument("--folder", default="Workflow/example", help="where in the workspace to work")
    parser.add_argument("--user", help="the steps' owner (default: none, so the app account runs them)")
    arguments = parser.parse_args()

    settings = dict(line.split("=", 1) for line in arguments.settings.read_text().splitlines())
    with closing(Slotgate(settings, arguments.schema.read_text())) as slotgate:
        return 0 if run_workflow(slotgate, arguments.folder, arguments.user) else 1


if __name__ == "__main__":
    sys.exit(main())
