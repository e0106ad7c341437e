"""Places an order with Django. The model and its operation commit together, or not at all.

DATABASE_URL=postgres://... python enqueue_django.py order-014 12
"""

import json
import os
import sys

import django
import psycopg
from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import DatabaseError, connection, models, transaction

SERVICE = os.environ.get("ONCEWARD_SERVICE", "orders")

# A project has this in settings.py.
options = psycopg.conninfo.conninfo_to_dict(os.environ["DATABASE_URL"])
database = {"ENGINE": "django.db.backends.postgresql", "NAME": options.pop("dbname")}
settings.configure(DATABASES={"default": {**database, "OPTIONS": options}})
django.setup()


class Order(models.Model):
    id = models.TextField(primary_key=True)
    total = models.PositiveIntegerField()

    class Meta:
        app_label = "shop"
        db_table = "orders"


def enqueue(kind: str, operation_id: str, payload: object) -> bool:
    """Enqueues in the current transaction. True if new, False for a repeat."""
    # Outside atomic(), Django would commit the operation by itself.
    if not connection.in_atomic_block:
        raise transaction.TransactionManagementError("enqueue inside transaction.atomic()")
    # A repeat must have the same bytes, so the order of keys is fixed.
    body = json.dumps(payload, sort_keys=True, cls=DjangoJSONEncoder)
    with connection.cursor() as cursor:
        call = "select onceward.enqueue(%s, %s, %s, %s::text)"
        cursor.execute(call, (SERVICE, kind, operation_id, body))
        return bool(cursor.fetchone()[0])


@transaction.atomic
def place_order(order_id: str, total: int) -> bool:
    is_new = enqueue("order.submit", order_id, {"total": total})
    if is_new:
        Order.objects.create(id=order_id, total=total)
    return is_new


if __name__ == "__main__":
    if Order._meta.db_table not in connection.introspection.table_names():
        with connection.schema_editor() as editor:
            editor.create_model(Order)
    try:
        print("new" if place_order(sys.argv[1], int(sys.argv[2])) else "repeat")
    except DatabaseError as error:
        if isinstance(error.__cause__, psycopg.Error) and error.__cause__.sqlstate == "OW001":
            sys.exit(f"{sys.argv[1]} was placed before, with another total")
        raise
