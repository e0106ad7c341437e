"""The app of the end-to-end tests. A payload's `do` says how its handler or function behaves.

Files in the working folder are switches: `broken` keeps it from starting, and `fixed` mends a bug.
"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import psycopg

import onceward
from onceward import Effect, Status
from onceward.psycopg import App

if Path("broken").exists():
    raise ImportError("no module named prices")

app = App(os.environ.get("APP_DATABASE_URL", os.environ["DATABASE_URL"]))


def note(file: str, line: object) -> None:
    """Leaves a trace that no rollback removes."""
    with open(file, "a") as traces:
        print(line, file=traces)


@app.handle("order.submit")
def submit(tx: psycopg.Connection[Any], message: onceward.Message) -> object:
    order = message.payload
    book = "insert into ledger (op, total) values (%s, %s)"
    tx.execute(book, (message.id, order.get("total")))
    note("runs", message.id)
    match order.get("do"):
        case "reject":
            raise onceward.Reject({"limit": 10})
        case "retry" if message.attempt == 1:
            raise onceward.RetryLater("not yet", wait=0.1)
        case "bug" if not Path("fixed").exists():
            return {"price": {"tea": 1}[order["item"]]}
        case "other bug":
            return {"price": {"milk": 2}[order["item"]]}
        case "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        case "crash once" if Path("runs").read_text().split().count(message.id) == 1:
            os.kill(os.getpid(), signal.SIGKILL)
        case "hang" if (message.attempt or 1) == 1:
            # A child shows whether more than the process itself is killed.
            child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
            note("hung", f"{os.getpid()} {child.pid}")
            tx.execute("select pg_sleep(600)")
        case "gate":
            tx.execute("select pg_advisory_xact_lock_shared(1)")
        case "sql":
            for sql in order["sql"]:
                try:
                    tx.execute(sql)
                except psycopg.Error:
                    if not order.get("swallow"):
                        raise
        case "follow up":
            service = os.environ["ONCEWARD_SERVICE"]
            onceward.enqueue(tx, service, "label.buy", message.derive_id("label"), {})
        case "large":
            return "x" * 100_000
    return {"total": order.get("total")}


@app.handle("label.bought")
async def bought(tx: psycopg.AsyncConnection[Any], outcome: onceward.Message) -> None:
    op = f"{outcome.payload['id']} {outcome.payload['state']} {outcome.headers.get('tenant')}"
    await tx.execute("insert into ledger (op) values (%s)", (op,))


@app.destination("label.buy")
@app.destination("label.checked")
def buy(attempt: onceward.Attempt) -> Effect:
    note("calls", attempt.key)
    match attempt.payload.get("do"):
        case "raise":
            raise ConnectionResetError("the carrier hung up")
        case "busy" if attempt.number == 1:
            return Effect.not_applied("busy", retry_after=0.1)
        case "crash" if attempt.number == 1:
            os.kill(os.getpid(), signal.SIGKILL)
        case "hang":
            note("hung", os.getpid())
            time.sleep(600)
    return Effect.applied({"label": attempt.number})


@app.status("label.checked")
def find(check: onceward.Check) -> Status:
    return Status.applied({"label": "found"}) if check.id == "found" else Status.absent()


app.run()
