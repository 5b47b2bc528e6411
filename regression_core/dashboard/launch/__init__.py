"""Starts the server, with the same settings wherever the package is installed."""

import ipaddress
import socket
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.web import cli

from regression_core.dashboard.allocator import use_one_heap

if TYPE_CHECKING:
    from regression_core.workspace.saved import Saved

# What the command line opened, for every visitor to start from. Nothing on a page can set it.
opened: Saved | None = None


def serve(
    start_with: Saved | None, port: int | None, host: str | None, public_names: Sequence[str], browser: bool
) -> None:
    global opened
    opened = start_with
    keep_private()
    use_one_heap()
    flags = [] if browser else ["--server.headless=true"]
    if port is not None:
        flags.append(f"--server.port={port}")
    if host is not None:
        flags.append(f"--server.address={host}")
    flags += [f"--server.allowedHosts={name}" for name in _names_for(host, public_names)]
    # A proxy that puts its own address in the Host header leaves the public name only in the Origin header.
    flags += [f"--server.corsAllowedOrigins={name}" for name in public_names]
    # The libraries load while the browser is still starting.
    threading.Thread(target=import_module, args=["regression_core.dashboard.app"], daemon=True).start()
    cli.main(["run", str(Path(__file__).with_name("start.py")), *flags], prog_name="lambdascope")


def keep_private() -> None:
    """Turns off two habits that have no setting."""
    # Starlette passes any upload over 1 MB through a temporary file.
    MultiPartParser.spool_max_size = 0
    # Streamlit asks a public service for this machine's address whenever a foreign page connects.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def _names_for(host: str | None, public_names: Sequence[str]) -> list[str]:
    """The names under which visitors may ask for the page. Others could be a DNS rebinding attack."""
    names = [*public_names, "localhost", "127.0.0.1"]
    if host is None:
        return names if public_names else []  # Streamlit's own settings then hold.
    with suppress(ValueError):
        if ipaddress.ip_address(host).is_unspecified:
            return names if public_names else ["*"]
    return [*names, host, socket.gethostname()]
