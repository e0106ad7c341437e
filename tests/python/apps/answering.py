"""Gives every answer that the protocol has. An operation's ID says which."""

import os
from typing import Any

import psycopg

import onceward
from onceward import Effect, Status
from onceward.psycopg import App

app = App(os.environ["DATABASE_URL"], application_name="answering")
answered: set[str] = set()

STATEMENTS = {
    "connection_lost": "select pg_terminate_backend(pg_backend_pid())",
    "plain_sql": "select 1 / 0",
    "full_sql": "do $$ begin raise 'a' using detail = 'b', hint = 'c', datatype = 'd'; end $$",
    "rollback": "rollback",
}
ERRORS = {
    "rejected": onceward.Reject(),
    "retry_later": onceward.RetryLater(),
    "retry_after": onceward.RetryLater(wait=0.01),
    "invalid": onceward.Invalid(),
    "error": RuntimeError(),
}
EFFECTS = {
    "applied": Effect.applied(1),
    "rejected": Effect.rejected(1),
    "not_applied": Effect.not_applied("no"),
    "not_applied_for_now": Effect.not_applied("no", retry_after=0.01),
    "refused": Effect.refused("no"),
    "unknown_for_now": Effect.unknown("no", retry_after=0.01),
}
STATUSES = {
    "found": Status.applied(1),
    "in_progress": Status.in_progress(),
    "absent": Status.absent(),
}


@app.handle("handled")
def handle(tx: psycopg.Connection[Any], message: onceward.Message) -> None:
    if message.id not in answered:
        answered.add(message.id)
        tx.execute(STATEMENTS.get(message.id, "select"))
        if message.id in ERRORS:
            raise ERRORS[message.id]


@app.destination("called")
def call(attempt: onceward.Attempt) -> Effect:
    return EFFECTS[attempt.id.removeprefix("call-")] if attempt.number == 1 else Effect.applied()


@app.status("called")
def status(check: onceward.Check) -> Status:
    return STATUSES[check.id.removeprefix("call-")]


app.run()
