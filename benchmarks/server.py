"""What serving adds to a turn, over loopback. The clients share the machine. Needs the `dev` extra."""

import os

os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

import argparse
import asyncio
import multiprocessing
import re
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from itertools import count, islice
from pathlib import Path
from random import Random
from statistics import median, quantiles
from time import perf_counter, sleep

import psutil
import uvloop
from fastapi import Request, Response
from generated import NOW, Fields
from msgspec import Raw, json

from evodst import Domain
from evodst.cli.demo import EXAMPLE
from evodst.cli.output import print_table
from evodst.server.app import create_app, load_tracker
from evodst.server.running import free_port, run
from evodst.server.settings import Settings

HOST = "127.0.0.1"
CLIENTS, CALL_LENGTH, SAMPLES = 64, 8, 10


def made_up_turns(domain: Domain, seed: int) -> Iterator[Fields]:
    """Three hypotheses each. The last has a new word every time, so that a cache with no bound would show."""
    random, listed = Random(seed), [slot for slot in domain.slots.values() if slot.values]
    while True:
        slot = random.choice(listed)
        first, second = random.choices(list(slot.values), k=2)
        noise = "".join(random.choices("abdegilmnoprstu", k=6))
        user = [(f"i would like {first}", 0.6), (f"i would like {second}", 0.2), (f"{noise} like {first}", 0.1)]
        yield {"system": f"Which {slot.name}?", "user": user}


def serve(settings: Settings, port: int) -> None:
    async def empty(request: Request) -> Response:
        return Response(b"{}", media_type="application/json")

    app = create_app(load_tracker(settings), settings)
    app.add_route("/empty", empty, ["POST"])
    app.router.routes.insert(0, app.router.routes.pop())  # Found as quickly as /v1/turn is.
    run(app, settings, port)


@contextmanager
def serving(settings: Settings) -> Iterator[tuple[int, psutil.Process]]:
    """A server in another process, once it is listening, and its port."""
    port = free_port(HOST, 0)
    server = multiprocessing.get_context("spawn").Process(target=serve, args=(settings, port))
    server.start()
    try:
        while server.is_alive():
            with suppress(ConnectionRefusedError), socket.create_connection((HOST, port)):
                break
            sleep(0.05)
        else:
            raise SystemExit("the server didn't start")
        yield port, psutil.Process(server.pid)
    finally:
        server.terminate()
        server.join()


class Client:
    """One kept-alive connection. A full HTTP library would cost more than the server does."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer, self.turns, self.state = reader, writer, 0, Raw()

    @classmethod
    async def open(cls, port: int) -> "Client":
        return cls(*await asyncio.open_connection(HOST, port))

    async def post(self, path: str, body: bytes) -> tuple[bytes, float]:
        request = f"POST {path} HTTP/1.1\r\nHost: {HOST}\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body
        began = perf_counter()
        self.writer.write(request)
        head = await self.reader.readuntil(b"\r\n\r\n")
        reply = await self.reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
        if not head.startswith(b"HTTP/1.1 200"):
            raise SystemExit(f"{path}: {reply!r}")
        return reply, perf_counter() - began

    async def take(self, turn: Fields) -> float:
        carried = {"state": self.state} if self.turns % CALL_LENGTH else {"now": NOW}
        reply, seconds = await self.post("/v1/turn", json.encode(turn | carried))
        self.turns, self.state = self.turns + 1, json.decode(reply, type=dict[str, Raw])["state"]
        return seconds

    def close(self) -> None:
        self.writer.close()


async def overhead(settings: Settings, port: int, total: int) -> None:
    """The three are interleaved, so that a change in the machine's load falls on all alike."""
    tracker, rows = load_tracker(settings), []
    with closing(await Client.open(port)) as client:
        for number, turn in enumerate(islice(made_up_turns(tracker.domain, 0), total)):
            if number % CALL_LENGTH == 0:
                call = tracker.start(datetime.fromisoformat(NOW))
            began = perf_counter()
            call.update(**turn)
            bare = perf_counter() - began
            await client.post("/empty", b"")  # The first request after a pause pays for waking the server.
            empty, served = (await client.post("/empty", b""))[1], await client.take(turn)
            rows.append((bare, empty, served, served - bare - empty))
    names = ("bare update", "empty endpoint", "served turn", "served, less the other two")
    medians = [1000 * median(column) for column in zip(*rows, strict=True)]
    print_table(f"One client, {total:,} turns", ("", "median ms"), zip(names, medians, strict=True))


async def crowd(port: int, turns: Iterator[Fields], total: int) -> list[float]:
    """Each turn's seconds, with all the clients sending as fast as they are answered."""
    numbers, seconds = count(), []

    async def one_client() -> None:
        with closing(await Client.open(port)) as client:
            while next(numbers) < total:
                seconds.append(await client.take(next(turns)))

    await asyncio.gather(*(one_client() for _ in range(CLIENTS)))
    return seconds


async def measure(settings: Settings, port: int, server: psutil.Process, options: argparse.Namespace) -> None:
    turns = made_up_turns(Domain.load(settings.domain), 1)
    await overhead(settings, port, options.timed)
    began = perf_counter()
    seconds = await crowd(port, turns, 4 * options.timed)
    row = (len(seconds), round(len(seconds) / (perf_counter() - began)), 1000 * quantiles(seconds, n=100)[-1])
    print_table(f"{CLIENTS} clients, one worker", ("turns", "turns a second", "99th percentile ms"), [row])
    if share := options.turns // SAMPLES:
        rows = [(0, f"{server.memory_info().rss / 2**20:.1f}")]
        for sample in range(1, SAMPLES + 1):
            await crowd(port, turns, share)
            rows.append((sample * share, f"{server.memory_info().rss / 2**20:.1f}"))
        print_table("The server's memory", ("further turns", "resident MB"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--domain", type=Path, default=EXAMPLE / "domain.yaml", help="one with a list slot")
    parser.add_argument("--model", default="default", help="a built-in name or a model file")
    parser.add_argument("--timed", type=int, default=2000, help="turns from one client; the crowd sends 4 times more")
    parser.add_argument("--turns", type=int, default=0, help="then serve this many more, and watch the memory")
    options = parser.parse_args()
    settings = Settings(str(options.domain), options.model)
    with serving(settings) as (port, server):
        uvloop.run(measure(settings, port, server, options))


if __name__ == "__main__":
    main()
