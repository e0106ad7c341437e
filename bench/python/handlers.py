"""The benchmark's work, as a psycopg handler under `onceward consume`."""

import os
from typing import Any

import psycopg

import onceward
from onceward.psycopg import App

app = App(os.environ["DATABASE_URL"])


@app.handle("order.submit")
def book(tx: psycopg.Connection[Any], message: onceward.Message) -> None:
    order = message.payload
    tx.execute("insert into ledger (n, total) values (%s, %s)", (order["n"], order["total"]))


app.run()
