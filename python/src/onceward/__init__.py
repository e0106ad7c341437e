"""A transactional outbox and deduplicating inbox for PostgreSQL and RabbitMQ.

This module enqueues, and has the types that handlers and destinations use. The `App` that runs
those is in `onceward.psycopg`, `onceward.sqlalchemy` or `onceward.django`. The `onceward` command
does everything else, so this package holds no broker client and makes no decision about a message.
"""

from onceward import aio
from onceward._calls import Attempt, Check, Effect, Status
from onceward._errors import Conflict, Invalid, InvalidOperation, Reject, RetryLater
from onceward._message import Message
from onceward._outbox import Delivery, Progress, cancel, enqueue, outcome, wait

__all__ = [
    "Attempt",
    "Check",
    "Conflict",
    "Delivery",
    "Effect",
    "Invalid",
    "InvalidOperation",
    "Message",
    "Progress",
    "Reject",
    "RetryLater",
    "Status",
    "aio",
    "cancel",
    "enqueue",
    "outcome",
    "wait",
]
