"""The service under load on loopback, beside a stock BentoML service.

    python benchmarks/serving.py DATA [--keep DIR] [--only compare|overload|soak]

Each request is one of CNN's headlines, and none comes twice in a row of 15,000.
"""

import argparse
import asyncio
import itertools
import json
import tempfile
import time
from collections import Counter
from pathlib import Path

import aiohttp
import numpy as np
import psutil

import history
import public_sets
from driving import SERVICE, ask, bento
from headsmith import load

CLIENTS, SECONDS = 64, 15


async def request(session, url, headlines):
    """Its status, and its seconds."""
    started = time.perf_counter()
    try:
        async with session.post(f"{url}/score", json={"headlines": headlines}) as response:
            answer = await response.json()
            assert response.status != 200 or answer
            return response.status, time.perf_counter() - started
    except aiohttp.ClientError as error:
        return type(error).__name__, time.perf_counter() - started


def session():
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))


async def closed_loop(url, headlines, clients, seconds, size=1):
    """Each client asks again as soon as it is answered."""
    started, results = time.perf_counter(), []

    async def client():
        while time.perf_counter() - started < seconds:
            results.append(await request(http, url, list(itertools.islice(headlines, size))))

    async with session() as http:
        await asyncio.gather(*(client() for _ in range(clients)))
    return summary(results, time.perf_counter() - started)


async def open_loop(url, headlines, rate, seconds, size):
    """Requests come at this rate, whether or not earlier ones have been answered."""
    started, asked = time.perf_counter(), []
    async with session() as http:
        for number in range(round(rate * seconds)):
            await asyncio.sleep(started + number / rate - time.perf_counter())
            some = list(itertools.islice(headlines, size))
            asked.append(asyncio.create_task(request(http, url, some)))
        ended = time.perf_counter()
        # It has recovered once a request is answered as quickly as by an idle service.
        while (probe := await request(http, url, [next(headlines)]))[0] != 200 or probe[1] > 0.05:
            pass
        recovery = time.perf_counter() - ended
        figures = summary(await asyncio.gather(*asked), ended - started)
    return figures | {
        "offered_per_second": len(asked) / (ended - started),
        "recovery_seconds": recovery,
    }


def summary(results, seconds):
    answered = [1000 * took for status, took in results if status == 200]
    median, p99 = np.quantile(answered, [0.5, 0.99]).round(1)
    statuses = Counter(str(status) for status, _ in results)
    return {
        "per_second": round(len(answered) / seconds, 1),
        "median_ms": median,
        "p99_ms": p99,
        **statuses,
    }


def profile(url, headlines):
    asyncio.run(closed_loop(url, headlines, CLIENTS, 5))  # BentoML's batching tunes itself.
    loads = {"one client": 1, f"{CLIENTS} clients": CLIENTS}
    return {name: asyncio.run(closed_loop(url, headlines, n, SECONDS)) for name, n in loads.items()}


def compare(server, headlines):
    with bento("stock_service:Stock", Path(__file__).parent) as stock:
        theirs = profile(stock.url, headlines)
    ours, some = profile(server.url, headlines), list(itertools.islice(headlines, 300))
    alone, together = (ask(f"{server.url}/score", some, size) for size in (1, len(some)))
    moves = [abs(a["p_clicks"] - b["p_clicks"]) for a, b in zip(alone, together, strict=True)]
    return {"stock": theirs, "headsmith": ours, "most_moved_by_neighbours": max(moves)}


def overload(server, headlines, size=10):
    """Ten headlines to a request, so that the client can offer the load from the same two cores."""
    capacity = asyncio.run(closed_loop(server.url, headlines, 16, SECONDS, size))
    tripled = asyncio.run(
        open_loop(server.url, headlines, 3 * capacity["per_second"], SECONDS, size)
    )
    return {"capacity": capacity, "at three times that": tripled}


def soak(server, headlines, minutes=10):
    megabytes, statuses = [], Counter()
    for _ in range(minutes):
        figures = asyncio.run(closed_loop(server.url, headlines, 2, 60))
        statuses.update({name: figures[name] for name in list(figures)[3:]})
        workers = psutil.Process(server.pid).children(recursive=True)
        megabytes.append(round(sum(worker.memory_info().rss for worker in workers) / 1e6))
    return {"megabytes_each_minute": megabytes, **statuses}


def main():
    parts = {part.__name__: part for part in (compare, overload, soak)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, help="where accuracy.py keeps its workspaces")
    parser.add_argument("--only", choices=parts, action="append")
    arguments = parser.parse_args()
    posts = history.posts(arguments.data)
    with tempfile.TemporaryDirectory() as scratch:
        kept = (arguments.keep or Path(scratch)).resolve()
        workspace = public_sets.released("cnn", "effectiveness", arguments.data.resolve(), kept)
        settings = {
            "HEADSMITH_MODELS": load(workspace).folder,
            "HEADSMITH_LOG": Path(scratch, "log"),
        }
        headlines = itertools.cycle(posts["headline"].sample(frac=1, random_state=0))
        with bento(SERVICE, scratch, **settings) as server:
            for name in arguments.only or parts:
                print(json.dumps({name: parts[name](server, headlines)}), flush=True)


if __name__ == "__main__":
    main()
