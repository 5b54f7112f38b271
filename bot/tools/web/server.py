"""Serving the application on loopback."""

from __future__ import annotations

import errno
import socket
from collections.abc import Callable
from typing import Any

from waitress.server import create_server

from bot.errors import ResourceError, UnsupportedError
from bot.tools.records import MAX_BYTES
from bot.tools.web.app import create_app
from bot.tools.web.searches import MAX_SEARCHES

_HOST = "127.0.0.1"
SETTINGS: dict[str, Any] = {
    "threads": MAX_SEARCHES + 10,  # so that pages still load while every search is taken
    "max_request_body_size": MAX_BYTES + 1,
    "max_request_header_size": 64 * 1024,
    "channel_timeout": 15,  # seconds of silence
    "channel_request_lookahead": 1,  # or a browser that hangs up goes unnoticed
    "cleanup_interval": 1,
    "ident": "fourcast",
}


def serve(port: int, seconds: float, on_ready: Callable[[str], object]) -> None:
    """Serve until Ctrl-C. `on_ready` gets the URL as soon as it answers."""
    with _listen(port) as listener:
        server = create_server(create_app(seconds), sockets=[listener], **SETTINGS)
        on_ready(f"http://{_HOST}:{listener.getsockname()[1]}/")
        server.run()


def _listen(port: int) -> socket.socket:
    if port > 65535:
        raise UnsupportedError(f"a port is at most 65535, not {port}")
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"is refused ({error.strerror})"
        raise ResourceError(f"port {port} {cause}: choose another with --port") from None
