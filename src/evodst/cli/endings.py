"""How a command ends when the system stops it: in a line at most, and once every draft file has been removed."""

import _thread
import errno
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from evodst.cli.output import note
from evodst.core.errors import EvodstError


@contextmanager
def clean_ending() -> Iterator[None]:
    """Around the whole of a command."""
    stops: list[int] = []

    def stop(number: int, _: object) -> None:
        if stops and sys.exception():  # A second Ctrl-C must not break into the clean-up after the first.
            return
        stops.append(number)
        raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) is not signal.SIG_IGN:  # As for a job in the background.
            signal.signal(number, stop)
    sys.unraisablehook = _interrupt_again
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Its encoding may lack a caller's letters.
    try:
        try:
            yield
        finally:
            print(end="", flush=True)  # Python's own flush comes too late to be caught.
    except BaseException as error:
        if stops:  # A library may have made another error of it, as an interrupted import does.
            _end(128 + stops[0])
        if isinstance(error, BrokenPipeError):  # The reader has all that it wants.
            _end(1)
        if isinstance(error, OSError):
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            _end(2, f"the output could not be written: {error.strerror}" if is_full else error)
        if isinstance(error, EvodstError | MemoryError):
            _end(2, error if isinstance(error, EvodstError) else "out of memory")
        raise


def _interrupt_again(unraisable: Any) -> None:
    """Ctrl-C that lands in a finaliser, such as JAX's, would be printed and then ignored."""
    if unraisable.exc_type is KeyboardInterrupt:
        threading.Timer(0.05, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(unraisable)


def _end(code: int, cause: object = None) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Python's exit hooks would print it.
    if cause:
        with suppress(OSError):
            note(f"evodst: {cause}")
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and print the error.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(code)
