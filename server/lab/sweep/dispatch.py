"""Running many tasks on any `Executor`, so that one that fails, or takes its process with it, costs no other."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import AbstractContextManager
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

Hire = Callable[[], AbstractContextManager[tuple[Executor, int]]]


def dispatch(
    tasks: Iterable[Task], submit: Callable[[Executor, Task], "Future[Result]"], hire: Hire
) -> Iterator[tuple[Task, Result | BaseException]]:
    """Each task with its result or its error, as it ends."""
    waiting, suspects = deque(tasks), deque[Task]()
    while waiting or suspects:
        # A dead process fails every task in its pool. Each of those then runs alone, to find the one to blame.
        queue = suspects or waiting
        with hire() as (executor, room):
            running: dict[Future[Result], Task] = {}
            broken = False
            while running or (queue and not broken):
                try:
                    while queue and not broken and len(running) < (1 if queue is suspects else room):
                        running[submit(executor, queue[0])] = queue[0]
                        queue.popleft()
                except BrokenExecutor:
                    broken = True
                ended = wait(running, 0.5, FIRST_COMPLETED).done  # Windows sees Ctrl-C only between waits
                # A lost scheduler cancels tasks, and one of those raises here. What has finished comes first.
                for future in sorted(ended, key=Future.cancelled):
                    task, error = running.pop(future), future.exception()
                    broken |= isinstance(error, BrokenExecutor)
                    if isinstance(error, BrokenExecutor) and queue is waiting:
                        suspects.append(task)
                    else:
                        yield task, error or future.result()
