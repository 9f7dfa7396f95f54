"""Queues for the models' work, which batch it when it piles up and refuse it before it is late.

BentoML's own batching fails a whole batch for one bad item, and its limit counts requests, of
which one can be a thousand times another.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

MAX_WAIT_SECONDS = 1.0
MAX_BATCH = 128
# Without this, a run of tiny jobs would make each character look slow.
COST_OF_A_BATCH = 200
# What is assumed of a unit of cost until some work has been timed, and how quickly that fades.
FIRST_COST, FIRST_SECONDS, MEMORY = 1000.0, 0.05, 0.9

Work = Callable[[list[Any]], list[Any]]
"""Gives an answer for each question."""


class Busy(Exception):
    """The work that is already waiting would make this late."""


@dataclass(frozen=True)
class Job:
    work: Work
    question: Any
    cost: int
    """About as many as it has characters to encode."""
    batchable: bool = False
    answer: asyncio.Future[Any] = field(default_factory=asyncio.Future)


class Lane:
    def __init__(self, workers: int = 1) -> None:
        self._workers = workers
        self._waiting: deque[Job] = deque()
        self._working: set[asyncio.Task[None]] = set()
        self._owed = 0
        self._cost, self._seconds = FIRST_COST, FIRST_SECONDS

    async def ask(self, job: Job) -> Any:
        free = len(self._working) < self._workers
        wait = self._owed * self._seconds / self._cost / self._workers
        # One large job is no overload, so the next in line is always taken.
        if self._waiting and not free and wait > MAX_WAIT_SECONDS:
            raise Busy
        self._owed += job.cost
        self._waiting.append(job)
        if free:
            self._working.add(asyncio.create_task(self._work()))
        return await job.answer

    async def _work(self) -> None:
        """Never waits for a batch to fill: it is whatever came during the one before."""
        while self._waiting:
            batch, started = self._take(), time.perf_counter()
            cost = sum(job.cost for job in batch)
            await self._run(batch)
            self._owed -= cost
            self._cost = MEMORY * self._cost + cost + COST_OF_A_BATCH
            self._seconds = MEMORY * self._seconds + time.perf_counter() - started
        self._working.discard(asyncio.current_task())

    def _take(self) -> list[Job]:
        batch = [first := self._waiting.popleft()]
        for _ in range(len(self._waiting) if first.batchable else 0):
            job = self._waiting.popleft()
            joins = job.batchable and job.work == first.work and len(batch) < MAX_BATCH
            (batch if joins else self._waiting).append(job)
        return batch

    async def _run(self, batch: list[Job]) -> None:
        try:
            answers = await asyncio.to_thread(batch[0].work, [job.question for job in batch])
        except Exception as error:
            if len(batch) > 1:
                for job in batch:
                    await self._run([job])
            elif not batch[0].answer.done():
                batch[0].answer.set_exception(error)
        else:
            for job, answer in zip(batch, answers, strict=True):
                if not job.answer.done():  # Its request may have timed out.
                    job.answer.set_result(answer)
