"""Onceward as an installed app."""

from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models.signals import pre_migrate

from onceward._schema import migrate
from onceward.django import database_alias, driver_connection


class OncewardConfig(AppConfig):
    name = "onceward.django"
    label = "onceward"

    def ready(self) -> None:
        pre_migrate.connect(_upgrade, sender=self)


def install(alias: str) -> None:
    if alias == database_alias():
        migrate(driver_connection(connections[alias]))


def _upgrade(using: str, **_: Any) -> None:
    """Django runs our migration only once. After that, this upgrades the schema in `migrate`."""
    applied = MigrationRecorder(connections[using]).applied_migrations()
    # A test run may have migrations turned off, and needs the schema all the same.
    are_off = MigrationLoader.migrations_module("onceward")[0] is None
    if are_off or ("onceward", "0001_initial") in applied:
        install(using)
