"""One process of DBOS, which the benchmark starts once for each core.

Its queue and its effects are in one database, so nothing crosses a broker. Each order is a workflow
with one datasource transaction, which commits the effect together with DBOS's record of that step.
"""

import os
import signal
from typing import Any

from dbos import DBOS, SQLAlchemyDatasource
from sqlalchemy import text

URL = os.environ["DATABASE_URL"].replace("postgres://", "postgresql://", 1)
# DBOS takes only as many workflows as it has free slots, and by default looks once a second. With
# these settings it never waits for work.
SLOTS = 64
POLL_SECONDS = 0.05
# The interpreter limits the rate, and more threads only contend for its lock. Of the settings that
# were tried, with 16 to 1,000 slots and 4 to 64 threads, these gave the highest rate.
THREADS = 4
# A ping before each use of a connection would cost DBOS a round trip.
ENGINE = {"pool_size": THREADS + 4, "pool_pre_ping": False}
EFFECT = text("insert into ledger (n, total) values (:n, :total)")

DBOS(
    config={
        "name": "billing",
        "application_version": "1",
        "executor_id": str(os.getpid()),
        "system_database_url": URL,
        "db_engine_kwargs": ENGINE,
        "max_executor_threads": THREADS,
        "log_level": "ERROR",
    }
)
datasource = SQLAlchemyDatasource.create(URL, engine_kwargs=ENGINE)


# The default is SERIALIZABLE, which the other contenders do not pay for.
@datasource.transaction(isolation_level="READ COMMITTED")
def book(order: dict[str, Any]) -> None:
    datasource.sql_session().execute(EFFECT, {"n": order["n"], "total": order["total"]})


@DBOS.workflow(name="order.submit")
def submit(order: dict[str, Any]) -> None:
    book(order)


DBOS.launch()
DBOS.register_queue("orders", worker_concurrency=SLOTS, polling_interval_sec=POLL_SECONDS)
print("ready", flush=True)
signal.pause()
