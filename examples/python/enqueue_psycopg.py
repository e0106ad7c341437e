"""Places an order with psycopg 3. The row and its operation commit together, or not at all.

DATABASE_URL=postgres://... python enqueue_psycopg.py order-014 12
"""

import json
import os
import sys

import psycopg

SERVICE = os.environ.get("ONCEWARD_SERVICE", "orders")


def connect() -> psycopg.Connection:
    # Behind PgBouncer in transaction mode, one client's prepared statements collide with another's.
    return psycopg.connect(os.environ["DATABASE_URL"], autocommit=True, prepare_threshold=None)


def enqueue(db: psycopg.Connection, kind: str, operation_id: str, payload: object) -> bool:
    """Enqueues in the current transaction. True if new, False for a repeat."""
    # A repeat must have the same bytes, so the order of keys is fixed.
    body = json.dumps(payload, sort_keys=True)
    call = "select onceward.enqueue(%s, %s, %s, %s::text)"
    return db.execute(call, (SERVICE, kind, operation_id, body)).fetchone() == (True,)


def place_order(db: psycopg.Connection, order_id: str, total: int) -> bool:
    with db.transaction():
        is_new = enqueue(db, "order.submit", order_id, {"total": total})
        if is_new:
            db.execute("insert into orders (id, total) values (%s, %s)", (order_id, total))
    return is_new


if __name__ == "__main__":
    with connect() as db:
        db.execute("create table if not exists orders (id text, total int check (total > 0))")
        try:
            print("new" if place_order(db, sys.argv[1], int(sys.argv[2])) else "repeat")
        except psycopg.Error as error:
            if error.sqlstate == "OW001":
                sys.exit(f"{sys.argv[1]} was placed before, with another total")
            raise
