"""A loopback server that speaks TypeSafe's wire format, and misbehaves on request."""

import contextlib
import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from terrarium.habitats.pen.mock import Mock
from terrarium.habitats.pen.request import Request, step_questions

KEY = "ts-made-up-Zq81xWv7"


class Service(ThreadingHTTPServer):
    """Each entry of `script` handles one request, given the handler and the reply that a sound server would send."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.script, self.gate = [], deque(), threading.Event()
        self.environment = {
            "TYPESAFE_BASE_URL": f"http://127.0.0.1:{self.server_port}",
            "TYPESAFE_API_KEY": KEY,
            "no_proxy": "127.0.0.1",
        }
        self.reset()

    def reset(self):
        self.gate.set()
        self.requests.clear()
        self.script.clear()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        data = self.rfile.read(int(self.headers["content-length"]))
        body, service = json.loads(data), self.server
        act = service.script.popleft() if service.script else lambda handler, reply: handler.send(200, reply)
        service.requests.append(body)
        if (self.path, self.headers["authorization"]) != ("/v1/systemone", f"Bearer {KEY}"):
            return self.send(401, {"error": f"Unknown key in {self.headers['authorization']}"})
        state = body["state"]
        objects = {each["id"]: each["description"] for each in state.get("objects", ())}
        judged = Mock(0).answer(Request(state, step_questions(objects) if "step" in state else body["questions"]))
        answers = {name: judged[name] for name in body["questions"]}
        for name, question in body["questions"].items():
            if question["type"] == "score":
                answers[name]["legend"] = dict(enumerate(question["criteria"]))
        usage = {"input_tokens": len(data) // 4, "output_tokens": len(answers)}
        service.gate.wait()
        return act(self, {"model": "loopback-1", "answers": answers, "usage": usage})

    def send(self, status, body, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in ({"content-length": len(data), "x-typesafe-request-id": KEY} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def handle(self):
        with contextlib.suppress(ConnectionError):  # the client gave up
            super().handle()

    def log_message(self, *_):
        pass


def refusing(status, **headers):
    return lambda handler, _: handler.send(status, {"error": f"No luck with {KEY}"}, **headers)


def spoiling(change):
    def act(handler, reply):
        change(reply)
        handler.send(200, reply)

    return act


@contextlib.contextmanager
def running():
    with Service() as service:
        threading.Thread(target=service.serve_forever, args=[0.05], daemon=True).start()
        yield service
        service.gate.set()
        service.shutdown()
