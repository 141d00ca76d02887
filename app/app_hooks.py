"""What `panel serve app` runs once, as it starts."""

from typing import Any

from boundary_lab.hosts.server.page import Doorman


def on_server_loaded(server_context: Any) -> None:
    server_context.application_context.application.add(Doorman())
