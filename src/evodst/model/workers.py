"""One task done on each share of an input: here, on several cores or on a Dask cluster, always in order."""

import math
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from msgspec import Struct

from evodst.core.errors import EvodstError, MissingExtraError, UsageError

Share = TypeVar("Share")
Result = TypeVar("Result")

_TRIAL_SHARES = 2  # The first one also pays for filling caches.
_SHARES_AHEAD = 4  # For each of a cluster's threads. It bounds the results that wait for their turn.
_WORKER_WAIT = 120  # Seconds. A cluster that scales from zero starts workers only once it has tasks.


class ClusterError(EvodstError):
    """A cluster can't be reached, or can't finish the work."""


class Workers(Struct, frozen=True):
    """Where the work is done."""

    jobs: int = 1
    cluster: str | None = None
    """A Dask scheduler's address."""
    worth_sharing: float = 3.0
    """Seconds of work. Less is done before other processes could repay their start."""

    def __post_init__(self) -> None:
        if self.cluster is not None and self.jobs > 1:
            raise UsageError("give either --jobs or --cluster")
        if self.cluster == "":  # As from an unset shell variable.
            raise UsageError("--cluster needs a scheduler's address, such as tcp://HOST:8786")

    def map(self, task: Callable[[Share], Result], shares: Iterable[Share]) -> Generator[Result, None, None]:
        """Each share's result. The fault that is raised is the first in the input, not the first to be found.

        Close it if you stop early: a Dask client can't disconnect once Python is exiting.
        """
        attempt = partial(_result_or_fault, task)
        if self.cluster:
            outcomes = _on_cluster(attempt, iter(shares), self.cluster)
        elif self.jobs > 1:
            outcomes = _on_cores(attempt, iter(shares), self.jobs, self.worth_sharing)
        else:
            outcomes = (attempt(share) for share in shares)
        with closing(outcomes):
            for outcome in outcomes:
                if isinstance(outcome, EvodstError):
                    raise outcome
                yield outcome


def _result_or_fault(task: Callable[[Share], Result], share: Share) -> Result | EvodstError:
    try:
        return task(share)
    except EvodstError as fault:
        return fault


def _on_cores(
    task: Callable[[Share], Result], shares: Iterator[Share], jobs: int, worth: float
) -> Generator[Result, None, None]:
    """The first shares are done here, and their pace tells whether the rest is worth starting processes for."""
    pace = math.inf
    for share in islice(shares, _TRIAL_SHARES):
        start = time.perf_counter()
        result = task(share)
        pace = min(pace, time.perf_counter() - start)
        yield result
    enough = max(2, math.ceil(worth / max(pace, 1e-4)))
    ahead = list(islice(shares, enough))
    if len(ahead) < enough:
        yield from map(task, ahead)
        return
    from joblib import Parallel, delayed

    # After a fault the other shares are dropped on purpose.
    warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning, "joblib")
    with _ctrl_c_ignored():
        results = Parallel(jobs, return_as="generator", batch_size=1)(map(delayed(task), chain(ahead, shares)))
    yield from results


@contextmanager
def _ctrl_c_ignored() -> Iterator[None]:
    """Processes started meanwhile go on ignoring it. A terminal sends it to all, and each would print its stack."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _on_cluster(
    task: Callable[[Share], Result], shares: Iterator[Share], address: str
) -> Generator[Result, None, None]:
    """Tasks only read, so Dask may run a lost worker's shares again."""
    try:
        from distributed import Client, Future, KilledWorker
    except ImportError:
        raise MissingExtraError("--cluster", "cluster") from None
    try:
        client = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise ClusterError(f"--cluster {address}: can't reach a Dask scheduler: {error}") from None

    def submit(share: Share) -> Future[Result]:
        # As one opaque callable, so that Dask doesn't search the share for tasks.
        return client.submit(partial(task, share), pure=False)

    with client:
        try:
            pending = deque(map(submit, islice(shares, _SHARES_AHEAD)))
            client.wait_for_workers(1, timeout=_WORKER_WAIT)
            ahead = _SHARES_AHEAD
            while pending:  # In rounds, to follow a cluster that grows.
                ahead = max(ahead, _SHARES_AHEAD * sum(client.nthreads().values()))  # type: ignore[no-untyped-call]
                for _ in range(len(pending)):
                    pending.extend(map(submit, islice(shares, ahead - len(pending))))
                    yield pending.popleft().result()
        except (OSError, CancelledError, KilledWorker, ImportError, RuntimeError) as error:
            cause = " ".join(str(error).split())
            raise ClusterError(f"--cluster {address}: the cluster could not finish: {cause}") from None
