"""Runs each side of a comparison in a process of its own."""

import functools
import importlib.util
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .clock import CORES, Array

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".tools/bench"
SCRATCH = HOME / f"scratch-{os.getpid()}"
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024


class NotMeasured(Exception):
    """Something that the measurement needs is absent."""


class Failed(Exception):
    """A process ended with an error."""


@dataclass
class Timing:
    """Seconds and bytes. For a call, script is the wall time of a whole process that makes it once."""

    wall: float
    cpu: float
    peak: float
    script: float = 0
    compilation: float = 0
    answer: Array = field(default_factory=lambda: np.empty(0))


def shared(name: str) -> Path:
    path = ROOT.parent / "shared" / name
    if not path.exists():
        raise NotMeasured(f"../shared/{name} is absent")
    return path


def need(*modules: str) -> None:
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise NotMeasured(f"{module} is not installed")


def launch(*command: object, backend: str = "go") -> tuple[Timing, str]:
    """Returns the timing of a whole process, and the last line that it printed."""
    done = subprocess.run(
        [sys.executable, "-I", "-S", ROOT / "bench/launch.py", *map(str, command)],
        cwd=ROOT, env=os.environ | {"GOMLX_BACKEND": backend}, capture_output=True, text=True, check=False,
    )
    if done.returncode:
        print(done.stderr[-3000:], file=sys.stderr)
        raise Failed((done.stderr.strip() or "killed").splitlines()[-1].replace(f"{ROOT}/", ""))
    *printed, usage = filter(None, done.stdout.splitlines())
    wall, cpu, peak = map(float, usage.split())
    return Timing(wall, cpu, peak * PEAK_UNIT), printed[-1] if printed else ""


@functools.cache
def backends() -> list[str]:
    return launch(HOME / "timer")[1].split()


def ersatz(*arguments: object, backend: str = "go") -> Timing:
    return launch(HOME / "ersatz", *arguments, backend=backend)[0]


def command(*arguments: object, out: Path | None = None, backend: str = "go") -> Timing:
    """Times the ersatz command: the median of three if it is short. No run finds an earlier one's output."""
    timings: list[Timing] = []
    while not timings or (timings[0].wall < 0.7 and len(timings) < 3):
        if out and out.is_dir():
            shutil.rmtree(out)
        timings.append(ersatz(*arguments, *(["--out", out] if out else []), backend=backend))
    return sorted(timings, key=lambda t: t.wall)[len(timings) // 2]


def clocked(program: list[object], arguments: tuple[object, ...], backend: str = "go", scale: float = 1) -> Timing:
    answer = SCRATCH / "answer.npy"
    process, printed = launch(*program, answer, *arguments, backend=backend)
    record = json.loads(printed)
    calls, uncounted, compilation = (np.reshape(record.get(key, []), (-1, 2)) for key in ("calls", "uncounted", "compilation"))
    warm = np.median(calls[1:], axis=0) if len(calls) > 1 else calls[0]
    # A few fits share the cores less evenly than many, so scaled work is taken to keep them all busy.
    wall, cpu = warm if scale == 1 else (scale * warm[1] / CORES, scale * warm[1])
    script = process.wall - calls[1:, 0].sum() - uncounted[:, 0].sum() + wall - warm[0]
    return Timing(wall, cpu, record["peak"] * PEAK_UNIT, script, compilation[:, 0].sum(), np.load(answer).ravel())


def library(*job: object, backend: str = "go") -> Timing:
    """Times a job of job/job.go."""
    return clocked([HOME / "timer"], job, backend)


def on_xla(*job: object) -> Timing | str:
    """Times a job on xla:cpu, or says why not."""
    if "xla:cpu" not in backends():
        return "not measured: no plugin"
    try:
        return library(*job, backend="xla:cpu")
    except Failed as failure:
        return f"**FAILED**: {str(failure).split(': ')[-1]}"


def peer(function: Callable[..., Array], *arguments: object, needs: str, scale: float = 1) -> Timing | str:
    """Times function(clock, *arguments), or says why not. scale is ersatz's amount of work over the peer's."""
    try:
        need(*needs.split())
    except NotMeasured as reason:
        return f"not measured: {reason}"
    return clocked([sys.executable, "-m", "bench.clock"], (function.__module__, function.__name__, *arguments), scale=scale)
