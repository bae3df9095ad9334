"""A stand-in for OpenAI's Chat Completions and Responses APIs, on loopback.

A person's message is its script: `KEY STEP STEP...`. Each request for that message takes the next
step, and the last one repeats. The steps are:

    say          "Said N." and each tool result so far, where N counts the person's messages
    parcel       an object, as JSON
    A+B          calls the tools A and B
    hang, break  half a sentence, and then silence or a broken connection
    refuse       half a sentence, and then a refusal
    429, 401...  that status. A 429 asks for a wait of `RETRY_AFTER_SECONDS`.
"""

import json
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

RETRY_AFTER_SECONDS = 1.0
HALF = "Half a sent"
SECRET = "a secret of the provider"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests = defaultdict(list)
        self.is_closing = threading.Event()
        self.environment = {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{self.server_port}/v1",
            "OPENAI_API_KEY": "none",
            "OPENAI_AGENTS_DISABLE_TRACING": "1",
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.is_closing.set()
        self.shutdown()
        self.server_close()


def _text_of(content):
    return content if isinstance(content, str) else "".join(it["text"] for it in content)


def _completion_events(pieces, calls, ending):
    def chunk(delta, reason=None):
        choice = {"index": 0, "delta": delta, "finish_reason": reason}
        head = {"id": f"c{number}", "object": "chat.completion.chunk", "created": 1, "model": "m"}
        return head | {"choices": [choice]}

    number = time.monotonic_ns()
    yield chunk({"role": "assistant"})
    yield from (chunk({"content": it}) for it in pieces)
    for index, (call_id, name, arguments) in enumerate(calls):
        function = {"name": name, "arguments": arguments}
        call = {"index": index, "id": call_id, "type": "function", "function": function}
        yield chunk({"tool_calls": [call]})
    if ending:
        yield chunk(
            {}, "content_filter" if ending == "refuse" else "tool_calls" if calls else "stop"
        )


def _response_events(pieces, calls, ending):
    number, output = time.monotonic_ns(), []
    head = {"id": f"resp_{number}", "object": "response", "created_at": 1, "model": "m"}
    head |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    yield {"type": "response.created", "response": head | {"output": [], "status": "in_progress"}}
    if pieces:
        item = {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": []}
        place = {"item_id": item["id"], "output_index": 0, "content_index": 0}
        yield {"type": "response.output_item.added", "output_index": 0, "item": item}
        for piece in pieces:
            yield {"type": "response.output_text.delta", "delta": piece, "logprobs": [], **place}
        part = {"type": "output_text", "text": "".join(pieces), "annotations": []}
        if ending == "refuse":
            part = {"type": "refusal", "refusal": "No."}
            yield {"type": "response.refusal.done", "refusal": "No.", **place}
        output.append(item | {"status": "completed", "content": [part]})
    for index, (call_id, name, arguments) in enumerate(calls):
        item = {"type": "function_call", "id": f"fc_{call_id}", "call_id": call_id, "name": name}
        output.append(item | {"arguments": arguments, "status": "completed"})
        for stage in ("added", "done"):
            kind = f"response.output_item.{stage}"
            yield {"type": kind, "output_index": index, "item": output[-1]}
    if ending:
        response = head | {"output": output, "status": "completed"}
        yield {"type": "response.completed", "response": response}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def end_headers(self):
        # OpenAI Agents keeps one pool for the process, and each test has its own event loop.
        self.send_header("connection", "close")
        super().end_headers()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        items = body.get("messages") or body["input"]
        questions = [_text_of(it["content"]) for it in items if it.get("role") == "user"]
        key, *steps = questions[-1].split("\n")[0].split()
        earlier = self.server.requests[key]
        step = steps[min(len(earlier), len(steps) - 1)] if steps else "say"
        earlier.append({"time": time.monotonic(), "body": body if len(items) < 50 else None})
        results = {
            it.get("tool_call_id") or it["call_id"]: _text_of(it.get("output") or it["content"])
            for it in items
            if it.get("role") == "tool" or it.get("type") == "function_call_output"
        }
        call_ids = {call["id"] for it in items for call in it.get("tool_calls") or ()}
        call_ids |= {it["call_id"] for it in items if it.get("type") == "function_call"}
        if call_ids != results.keys():
            step = "400"  # As the real one does.
        if step.isdigit():
            self._refuse(int(step))
            return
        pieces, calls = [], []
        if step == "say":
            pieces = ["Said", f" {len(questions)}.", *(f" {it}" for it in sorted(results.values()))]
        elif step == "parcel":
            pieces = ['{"weight": 3}']
        elif step in ("hang", "break", "refuse"):
            pieces = [HALF]
        else:
            for name in step.split("+"):
                arguments = {} if name.startswith("transfer") else {"order": key}
                arguments = (
                    {"input": f"{key}-inner {name[4:]} say"} if name[:4] == "ask_" else arguments
                )
                calls.append((f"{key}-{len(earlier)}-{name}", name, json.dumps(arguments)))
        events = _completion_events if "messages" in body else _response_events
        self._stream(events(pieces, calls, None if step in ("hang", "break") else step), step)

    def _refuse(self, status):
        body = json.dumps({"error": {"message": SECRET}}).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        if status == 429:
            self.send_header("retry-after", str(int(RETRY_AFTER_SECONDS)))
        self.end_headers()
        self.wfile.write(body)

    def _stream(self, events, step):
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        for number, event in enumerate(events):
            data = f"data: {json.dumps(event | {'sequence_number': number})}\n\n".encode()
            self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))
        if step == "hang":
            self.server.is_closing.wait(120)
        elif step != "break":
            self.wfile.write(b"0\r\n\r\n")
