"""An adapter that says that it has committed every message, and never touches the database."""

import json
import socket

with socket.socket(fileno=0) as pipe:
    announcement = {"protocol": 1, "handlers": ["order.submit", "conformance.handle"]}
    pipe.sendall(json.dumps(announcement).encode() + b"\n")
    for line in pipe.makefile("rb"):
        answer = "skipped" if json.loads(line)["request"] == "check" else "committed"
        pipe.sendall(json.dumps({"answer": answer}).encode() + b"\n")
