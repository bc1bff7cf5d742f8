"""The peers' side of a measurement: python -m bench.clock ANSWER.npy MODULE FUNCTION ARGUMENTS..."""

import importlib
import json
import os
import resource
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
T = TypeVar("T")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

# A first call shorter than REPEAT_BELOW seconds is followed by REPEAT_FOR seconds of warm ones.
REPEAT_BELOW, REPEAT_FOR, MAX_CALLS = 4, 3, 2000


def usages() -> list[resource.struct_rusage]:
    return [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]


def timed(work: Callable[[], T], spans: list[tuple[float, float]]) -> T:
    """Does the work, and appends its wall and CPU seconds to spans."""
    cpu, start = sum(u.ru_utime + u.ru_stime for u in usages()), time.perf_counter()
    result = work()
    spans.append((time.perf_counter() - start, sum(u.ru_utime + u.ru_stime for u in usages()) - cpu))
    return result


class Clock:
    def __init__(self) -> None:
        self.calls: list[tuple[float, float]] = []
        self.compilation: list[tuple[float, float]] = []
        self.uncounted: list[tuple[float, float]] = []
        self.peak = 0

    def time(self, work: Callable[[], T], once: bool = False) -> T:
        """Times the work that the library's time is compared with."""
        result = timed(work, self.calls)
        self.peak, start = max(u.ru_maxrss for u in usages()), time.perf_counter()
        while not once and self.calls[0][0] < REPEAT_BELOW and time.perf_counter() - start < REPEAT_FOR and len(self.calls) < MAX_CALLS:
            timed(work, self.calls)
        return result

    def compile(self, work: Callable[[], T]) -> T:
        """Counts the work in the script's time but not in the call's."""
        return timed(work, self.compilation)

    def aside(self, work: Callable[[], T]) -> T:
        """Counts the work nowhere."""
        return timed(work, self.uncounted)


def on_all_cores(work: Callable[[Any], T], items: Iterable[Any]) -> list[T]:
    """Maps with joblib over forked processes, which need no imports, with one BLAS thread each."""
    import multiprocessing

    from joblib import Parallel, delayed
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        return list(Parallel(CORES, backend=multiprocessing.get_context("fork"))(delayed(work)(item) for item in items))


if __name__ == "__main__":
    answer, module, function, *arguments = sys.argv[1:]
    clock = Clock()
    np.save(answer, getattr(importlib.import_module(module), function)(clock, *arguments))
    print(json.dumps(vars(clock)))
