"""What a row of the benchmark finds, as the text of its tables."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from .clock import Array
from .measure import Timing

COMPARISONS = [
    "Work", "Input", "Peer", "Library", "Peer's call", "Ratio (in CPU time)", "Target", "Command", "Peer's script", "Ratio",
    "Notebook cell", "Library on `xla:cpu`", "Peak memory: library, command, peer", "Answers",
]
LIMITS = ["Work", "Measured", "Target"]


class Check(NamedTuple):
    passed: bool
    text: str


def figure(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


def seconds(value: float) -> str:
    unit, name = next((u for u in [(3600, "h"), (1, "s"), (1e-3, "ms")] if value >= u[0]), (1e-6, "µs"))
    return f"{figure(value / unit)} {name}"


def megabytes(value: float) -> str:
    return f"{value / 1e6:,.0f} MB"


def verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else '**missed**'}"


def close(ours: Array, theirs: Array, tolerance: float) -> Check:
    """Compares value by value, relative to each value or, near zero, to the median size."""
    if ours.shape != theirs.shape:
        return Check(False, f"{ours.size} values against {theirs.size}")
    gap = float(np.max(np.abs(ours - theirs) / np.maximum(np.abs(theirs), np.median(np.abs(theirs)))))
    return Check(gap <= tolerance, f"within {gap:.1g}" if gap else "identical")


@dataclass
class Ours:
    """ersatz on one input. command_answer is checked like the library's, where the command gives one."""

    library: Timing
    command: Timing | None = None
    command_answer: Array | None = None
    cell: float | str | None = None
    xla: Timing | str | None = None


@dataclass
class Sheet:
    quick: bool
    comparisons: list[list[str]] = field(default_factory=list)
    limits: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def checked(self, what: str, check: Check) -> str:
        if not check.passed:
            self.failures.append(f"{what}: {check.text}")
        return check.text if check.passed else f"**DIFFER**: {check.text}"

    def limit(self, work: str, measured: str, target: str, met: bool) -> None:
        self.limits.append([work, measured, verdict(target, met)])

    def compare(
        self, work: str, size: str, ours: Ours, name: str, theirs: Timing | str, target: float | None,
        check: Callable[[Array, Array], Check], same_script: bool = True,
    ) -> None:
        """Adds a line. same_script says that the command and the peer's script do the same work."""
        line = dict.fromkeys(range(len(COMPARISONS)), "") | {0: work, 1: size, 2: name, 3: seconds(ours.library.wall)}
        if ours.command:
            line[7] = seconds(ours.command.wall)
        if ours.cell:
            line[10] = ours.cell if isinstance(ours.cell, str) else seconds(ours.cell)
        if ours.xla:
            line[11] = ours.xla if isinstance(ours.xla, str) else seconds(ours.xla.wall)
        line[12] = ", ".join(f"{t.peak / 1e6:.0f}" if isinstance(t, Timing) else "–" for t in (ours.library, ours.command, theirs)) + " MB"
        if isinstance(theirs, str):
            line[4] = theirs
        else:
            ratio = theirs.wall / ours.library.wall
            line[4] = seconds(theirs.wall) + (f" after {seconds(theirs.compilation)} compiling" if theirs.compilation else "")
            line[5] = f"{figure(ratio)} ({figure(theirs.cpu / ours.library.cpu)})"
            line[6] = verdict(figure(target), ratio >= target) if target else ""
            if ours.command and same_script:
                line[8], line[9] = seconds(theirs.script), figure(theirs.script / ours.command.wall)
            answers = {"": ours.library.answer, "command: ": ours.command_answer, "xla:cpu: ": getattr(ours.xla, "answer", None)}
            checks = [(way, check(answer.ravel(), theirs.answer)) for way, answer in answers.items() if answer is not None]
            way, worst = min(checks, key=lambda c: c[1].passed)
            line[13] = self.checked(f"{work}, {size}, against {name}", Check(worst.passed, way + worst.text))
        self.failures += [f"{work}, {size}: {text}" for text in line.values() if text.startswith("**FAILED**")]
        self.comparisons.append(list(line.values()))
