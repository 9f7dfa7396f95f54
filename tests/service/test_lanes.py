import asyncio
import threading

import pytest

from headsmith_services.lanes import Busy, Job, Lane


def run(lane, jobs):
    async def together():
        return await asyncio.gather(*(lane.ask(Job(*job)) for job in jobs), return_exceptions=True)

    return asyncio.run(together())


def test_what_waits_is_batched_by_kind_and_one_failure_fails_no_other():
    batches = []

    def invert(numbers):
        batches.append(numbers)
        return [1 / number for number in numbers]

    def negate(numbers):
        return [-number for number in numbers]

    jobs = [
        (invert, 1, 1, True),
        (negate, 3, 1, True),
        (invert, 0, 1, True),
        (invert, 4, 1, False),
        (invert, 2, 1, True),
    ]
    one, three, zero, four, two = run(Lane(), jobs)
    assert (one, three, type(zero), four, two) == (1, -3, ZeroDivisionError, 0.25, 0.5)
    assert batches == [[1, 0, 2], [1], [0], [2], [4]]


def test_work_that_would_be_late_is_refused_and_the_lane_recovers():
    lane = Lane()
    assert [type(each) for each in run(lane, [(list, "a", 15_000)] * 4)] == [str, str, Busy, Busy]
    assert run(lane, [(list, "huge", 10**9)]) == ["huge"]


def test_a_request_that_gave_up_does_not_stop_the_lane():
    async def scenario():
        lane, go = Lane(), threading.Event()
        slow = Job(lambda questions: [go.wait()], None, 1)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(lane.ask(slow), 0.01)
        go.set()
        return await lane.ask(Job(list, "next", 1))

    assert asyncio.run(scenario()) == "next"
