"""Installs Onceward's schema. Reversing this leaves it, with whatever has not been delivered."""

from typing import Any

from django.db import migrations

from onceward.django.apps import install


def _install(_: Any, schema_editor: Any) -> None:
    install(schema_editor.connection.alias)


class Migration(migrations.Migration):
    initial = True
    # It has a transaction of its own, which it ends before it waits for a lock.
    atomic = False
    operations = [migrations.RunPython(_install, migrations.RunPython.noop)]
