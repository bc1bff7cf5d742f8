"""Pointwise metrics, from two .npy files."""

import functools
import json
from pathlib import Path

import numpy as np

from . import inputs
from .clock import Array, Clock
from .kernel import cell
from .measure import SCRATCH, Timing, command, library, on_xla, peer
from .sheet import Check, Ours, Sheet, close, figure, megabytes, seconds

RUNS = 200


def write_fields(points: int, noise: float, path: Path) -> None:
    fields, random = np.lib.format.open_memmap(path, "w+", np.float32, (RUNS, points)), np.random.default_rng(0)
    wave = np.sin(np.linspace(0, 20, points, dtype=np.float32))
    for run in range(RUNS):
        fields[run] = (1 + run / RUNS) * wave + (noise * random.standard_normal(points, np.float32) if noise else 0)
    fields.flush()


def numpy_metrics(clock: Clock, truth_file: str, pred_file: str, which: str) -> Array:
    def measure() -> list[Array]:
        truth = np.load(truth_file, mmap_mode="r")
        error = np.subtract(np.load(pred_file, mmap_mode="r"), truth, dtype=np.float64)
        found = [np.einsum("mn,mn->n", error, error) / len(error), np.einsum("mn,mn->m", error, error) / error.shape[1]]
        if which == "all":
            bias, mean = error.mean(0), truth.mean(0, dtype=np.float64)
            np.abs(error, out=error)
            found += [error.mean(0), error.max(0), bias, mean]
            np.subtract(truth, mean, out=error)
            found.append(np.einsum("mn,mn->n", error, error) / len(error))
        return found

    return np.concatenate(clock.time(measure))


def same_metrics(ours: Array, theirs: Array) -> Check:
    return close(ours[: theirs.size], theirs, 1e-9)


def metrics(sheet: Sheet) -> None:
    sides, out = [30] if sheet.quick else [100, 1000], SCRATCH / "score"
    for side in sides:
        points, size = side * side, f"{RUNS} runs × {side * side:,} points"
        truth, pred = (inputs.kept(f"fields-{points}-{noise}.npy", functools.partial(write_fields, points, noise)) for noise in (0, 0.1))
        whole = command("score", "--truth", truth, "--pred", pred, "--mesh", f"grid:{side}x{side}", out=out)
        ours = Ours(library("metrics", truth, pred), whole, None, cell("metrics", truth, pred), on_xla("metrics", truth, pred))
        mse = np.array([json.loads((out / "summary.json").read_text())["mse"]])
        sheet.checked(f"`ersatz score`, {size}", close(mse, ours.library.answer[:points].mean(keepdims=True), 1e-9))
        for which, name, target in ("squares", "NumPy, PMSE and SE alone", None), ("all", "NumPy, the same seven metrics", 2):
            theirs = peer(numpy_metrics, truth, pred, which, needs="")
            sheet.compare("Pointwise metrics", size, ours, name, theirs, target, same_metrics, same_script=False)
    if isinstance(theirs, Timing):
        part = ours.library.peak / theirs.peak
        sheet.limit(f"Memory of the metrics, {size}", f"{figure(part)} of NumPy's", "a quarter", part <= 0.25)
    sheet.limit(f"`ersatz score`, {size}", f"{seconds(whole.wall)} in {megabytes(whole.peak)}", "30 s and 1 GB", whole.wall <= 30 and whole.peak <= 1e9)
    sheet.notes.append(
        "Both sides read float32 files on the clock and sum in float64. NumPy maps the files, whose pages count in its memory, and works "
        "in place on one array of errors. The command also writes the tables, the mesh and the report with its figures, so it has no peer."
    )
