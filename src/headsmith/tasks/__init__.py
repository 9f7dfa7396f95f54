"""What Headsmith can learn. Each task is a labeller and a few facts; the steps are shared."""

from headsmith.errors import HeadsmithError
from headsmith.tasks.compression import COMPRESSION
from headsmith.tasks.effectiveness import EFFECTIVENESS
from headsmith.tasks.key_sentences import KEY_SENTENCES
from headsmith.tasks.ranking import RANKING
from headsmith.tasks.task import Task

TASKS = {task.name: task for task in (EFFECTIVENESS, RANKING, KEY_SENTENCES, COMPRESSION)}


def named(name: str) -> Task:
    if (name := name.replace("-", "_")) not in TASKS:
        raise HeadsmithError(f"There is no task {name}.\nChoose one of: {', '.join(TASKS)}.")
    return TASKS[name]
