"""Billing's handlers in a chaos run with --python. They do what the SQL handler `fussy` does."""

import os
import random
import signal
import sys
from typing import Any

import psycopg

import onceward
from onceward.psycopg import App

# The run's faults hit this connection too. Its role has only an app's rights.
app = App(os.environ["APP_DATABASE_URL"], user="app", password="app")


@app.handle("order.grouped")
@app.handle("order.ungrouped")
def book(tx: psycopg.Connection[Any], message: onceward.Message) -> object:
    order = message.payload
    insert = "insert into ledger (op, total) values (%s, %s) returning id"
    [(booked,)] = tx.execute(insert, (message.id, order["total"]))
    if random.randrange(1000) == 0:
        print(f"the app kills itself during {message.id}", file=sys.stderr)
        os.kill(os.getpid(), signal.SIGKILL)
    if (message.attempt or sys.maxsize) <= order.get("fail_attempts", 0):
        raise onceward.RetryLater("not yet")
    if "reject" in order:
        raise onceward.Reject(order["reject"])
    if "break" in order:
        raise RuntimeError(order["break"])
    return booked


app.run()
