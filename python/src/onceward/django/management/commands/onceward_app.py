from typing import Any

from django.core.management.base import BaseCommand

from onceward.django import App


class Command(BaseCommand):
    help = (
        "Serves the onceward_handlers module of each installed app. Name this command under [app]"
        " in onceward.toml, and `onceward consume` and `onceward relay` will run it."
    )
    # A worker starts many of these processes, and the checks import every view.
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        App().run()
