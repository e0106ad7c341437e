"""A shop that takes orders, and invoices each of them once. docs/python.md explains it.

python shop.py migrate              creates the tables
python shop.py order order-014 12   places an order, and waits for its invoice
python shop.py serve                is the command under [app], which `onceward consume` runs
"""

import os
import sys
from typing import Any

import psycopg

import onceward
from onceward.psycopg import App, migrate

URL, SERVICE = os.environ["DATABASE_URL"], os.environ.get("ONCEWARD_SERVICE", "shop")
app = App(URL)


@app.handle("order.submit")
def invoice(tx: psycopg.Connection[Any], message: onceward.Message) -> dict[str, int]:
    if message.payload["total"] > 10_000:
        raise onceward.Reject("over the credit limit")
    insert = "insert into invoices (order_id, total) values (%s, %s) returning number"
    [(number,)] = tx.execute(insert, (message.id, message.payload["total"]))
    return {"invoice": number}


def place_order(db: psycopg.Connection[Any], order_id: str, total: int) -> None:
    """The order and its operation commit together. Placing it again does nothing."""
    with db.transaction():
        if onceward.enqueue(db, SERVICE, "order.submit", order_id, {"total": total}):
            db.execute("insert into orders values (%s, %s)", (order_id, total))


def connect() -> psycopg.Connection[Any]:
    # Behind PgBouncer in transaction mode, one client's prepared statements collide with another's.
    return psycopg.connect(URL, autocommit=True, prepare_threshold=None)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["migrate"]:
            with connect() as db:
                migrate(db)
                db.execute("create table orders (id text primary key, total int)")
                db.execute("create table invoices (number serial, order_id text, total int)")
        case ["order", order_id, total]:
            with connect() as db:
                place_order(db, order_id, int(total))
                progress = onceward.wait(db, SERVICE, order_id, timeout=60)
                print(progress.state, progress.result)
        case ["serve"]:
            app.run()
        case _:
            sys.exit(__doc__)
