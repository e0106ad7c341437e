"""Stands between a worker and the app that the arguments name, and notes what they exchange."""

import json
import socket
import subprocess
import sys

worker = socket.socket(fileno=0).makefile("rwb")
ours, theirs = socket.socketpair()
with theirs:
    process = subprocess.Popen(sys.argv[1:], stdin=theirs.fileno())
app = ours.makefile("rwb")

# The announcement answers no request.
request = b"null"
while request:
    answer = app.readline()
    with open("exchanges", "ab", buffering=0) as notes:
        notes.write(json.dumps([json.loads(request), json.loads(answer)]).encode() + b"\n")
    worker.write(answer)
    worker.flush()
    request = worker.readline()
    app.write(request)
    app.flush()
ours.shutdown(socket.SHUT_WR)
sys.exit(process.wait())
