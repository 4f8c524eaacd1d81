"""Playing Pub/Sub's part, and running `alphasieve serve` as a process."""

import base64
import json
import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import httpx
from google.cloud.pubsub_v1 import PublisherClient, SubscriberClient

from alphasieve.firestore.store import open_store
from alphasieve.schemas.settings import read_settings
from alphasieve.server.pubsub import Message

RULE = {"name": "trend", "logic": {"entry": "close > sma(close, 50)"}}
CHEAP = {"task": "research", "strategy": RULE}


def data_of(request):
    return request if isinstance(request, bytes) else json.dumps(request).encode()


def envelope(request, message_id="1", **attributes):
    data = base64.b64encode(data_of(request)).decode()
    message = {"data": data, "messageId": message_id, "attributes": attributes}
    return {"message": message, "subscription": "projects/p/subscriptions/s"}


def key_of(request, message_id="1"):
    return Message(message_id, data_of(request)).operation_id


def client_of(port):
    return httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False)


def push(client, request, message_id="1", **attributes):
    return client.post("/pubsub", json=envelope(request, message_id, **attributes)).status_code


def stored():
    return open_store(read_settings())


def wait_for(condition, seconds=240):
    """Long enough for kernels to compile on a busy machine."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still false after {seconds} seconds: {condition}")
        time.sleep(0.02)
    return value


@contextmanager
def subscription(project, port, attempts=None):
    """A topic on the emulator that pushes to a port. Gives a function that publishes a request."""
    with PublisherClient() as publisher, SubscriberClient() as subscriber:
        topic = publisher.create_topic(name=topic_of(project)).name
        wanted = {
            "name": f"projects/{project}/subscriptions/push",
            "topic": topic,
            "ack_deadline_seconds": 600,
            "push_config": {"push_endpoint": f"http://127.0.0.1:{port}/pubsub"},
        }
        if attempts:
            dead = publisher.create_topic(name=f"{topic}-dead").name
            wanted["dead_letter_policy"] = {
                "dead_letter_topic": dead,
                "max_delivery_attempts": attempts,
            }
        subscriber.create_subscription(wanted)
        try:
            yield lambda r, **named: publisher.publish(topic, data_of(r), **named).result(60)
        finally:
            # Or it would go on pushing to a port that is no longer ours.
            subscriber.delete_subscription(subscription=wanted["name"])


def topic_of(project):
    return f"projects/{project}/topics/requests"


class Process:
    """`alphasieve serve`, with the lines of its log."""

    def __init__(self, *options, port=0, env=None):
        program = [sys.executable, "-c", "from alphasieve.cli.app import main; main()"]
        command = [*program, "serve", f"--port={port}", *options]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env)
        self.lines = []
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def port(self):
        wait_for(lambda: self.said("Listening on") or self.process.poll() is not None)
        assert self.said("Listening on"), self.lines
        return int(re.search(r"port (\d+)", self.said("Listening on")[0])[1])

    def said(self, words):
        return [line for line in self.lines if words in line]

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()

    def _read(self):
        with self.process.stderr as log:
            for line in log:
                self.lines.append(line)
