"""Running the app under Uvicorn, in one process or several."""

import os
import signal
import socket
import sys
from functools import partial
from tempfile import TemporaryDirectory

import msgspec
import uvicorn
from fastapi import FastAPI

from evodst.core.errors import UsageError
from evodst.server import limits
from evodst.server.app import create_app, load_tracker
from evodst.server.metrics import SHARED_FOLDER
from evodst.server.settings import Settings

_SETTINGS = "EVODST_WORKER_SETTINGS"
_GRACE_SECONDS = 10


def free_port(host: str, port: int) -> int:
    """`port` if it can be listened on, or for 0 one that the system picks."""
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise UsageError(f"can't listen on {host}, port {port}: {error.strerror}") from None


def run(app: FastAPI, settings: Settings, port: int, workers: int = 1) -> None:
    """Until SIGINT or SIGTERM, after which requests in progress are finished. Several workers each build their app."""
    start = partial(
        uvicorn.run,
        host=settings.host,
        port=port,
        workers=workers,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        ws_per_message_deflate=False,  # A state is mostly raw floats: packing one costs more than sending it.
        ws_max_size=limits.MAX_BODY,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    if workers == 1:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # Uvicorn raises it again once it has shut down.
        return start(app)
    with TemporaryDirectory(prefix="evodst-metrics-") as folder:
        os.environ |= {SHARED_FOLDER: folder, _SETTINGS: msgspec.json.encode(settings).decode()}
        start(f"{__name__}:worker_app", factory=True)


def worker_app() -> FastAPI:
    settings = msgspec.json.decode(os.environ[_SETTINGS], type=Settings)
    return create_app(load_tracker(settings), settings)
