"""Two halves of a job, each on its own core."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")

WAITING = 2


def relay(items: Iterable[Item], consume: Callable[[Item], object]) -> None:
    """Consume the items in order on another thread, while this one makes the next few."""
    with ThreadPoolExecutor(1) as pool:
        waiting = deque[Future[object]]()
        for item in items:
            waiting.append(pool.submit(consume, item))
            if len(waiting) > WAITING:
                waiting.popleft().result()
        for future in waiting:
            future.result()
