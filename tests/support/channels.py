"""Commands for channels, and an endpoint on loopback for their callbacks."""

import json
import queue
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.support.waiting import PATIENCE_SECONDS
from tests.support.worker import command

LOOPBACK = "http://127.0.0.1:*"


def subscribe(channel="c"):
    return command("SubscribeNotificationChannel", channel=channel)


def unsubscribe(channel="c"):
    return command("UnsubscribeNotificationChannel", channel=channel)


def carried(task):
    return task.of_type("WorkflowTaskScheduled")[-1]["notifications"]


def counters(notifications):
    return [it["counter"] for it in notifications]


class Post(NamedTuple):
    headers: dict
    body: bytes
    reply: queue.Queue

    @property
    def notification(self):
        return json.loads(self.body)

    def answer(self, status=200, headers=None):
        self.reply.put((status, headers or {}))
        return self.notification["counter"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        post = Post({name.lower(): it for name, it in self.headers.items()}, body, queue.Queue())
        self.server.posts.put(post)
        with suppress(queue.Empty, OSError):
            status, headers = post.reply.get(timeout=PATIENCE_SECONDS)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()

    def log_message(self, *_):
        pass


class Hook(ThreadingHTTPServer):
    """Each post stalls until the test answers it."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.posts = queue.Queue()
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def next(self):
        return self.posts.get(timeout=PATIENCE_SECONDS)

    def register(self, api, channel, listener_id="l", **callback):
        callback["url"] = self.url
        return api.post(f"{channel}/listeners", callback=callback, request_id=listener_id)
