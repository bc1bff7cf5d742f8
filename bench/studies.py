"""Seed studies with the cable paper's recipe, on a CPU and on a GPU."""

import csv
import itertools
import math
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from . import inputs, study_peers
from .clock import CORES, Array
from .kernel import cell
from .measure import SCRATCH, NotMeasured, Timing, backends, command, library, on_xla, peer
from .sheet import Check, Ours, Sheet, figure, seconds

# Runs, network, scaling, ersatz's seeds and the peers' seeds per core. The first five are the headline cells.
CELLS = [
    (100, "5", "linear", 1000, 64), (1000, "10", "linear", 400, 16), (1000, "10x10x10", "linear", 200, 8),
    (5000, "10", "linear", 100, 8), (5000, "100", "linear", 24, 3),
    (300, "20x20", "log", 200, 8), (2000, "50", "log", 64, 4),
]
QUICK_CELLS = [(100, "5", "linear", 32, 8), (50, "4x4", "log", 32, 8)]
OUT = SCRATCH / "study"


def equal_error(ours: Array, theirs: Array) -> Check:
    """Fails if the medians differ by over 20% and a rank test puts that beyond chance."""
    from scipy.stats import mannwhitneyu

    ratio = np.median(ours) / np.median(theirs)
    passed = 1 / 1.2 <= ratio <= 1.2 or mannwhitneyu(ours, theirs).pvalue > 0.01
    return Check(bool(passed), f"median error {np.median(ours):.3g} against {np.median(theirs):.3g}")


def study_files(size: int) -> tuple[Path, ...]:
    return *inputs.runs("cable", size), *inputs.runs("cable", 5000, seed=1)


def study_command(files: tuple[Path, ...], hidden: str, scaling: str, seeds: int, backend: str, *more: str) -> tuple[Timing, list[dict[str, str]]]:
    flags = itertools.chain(*zip(["--inputs", "--outputs", "--test-inputs", "--test-outputs"], files))
    timing = command("study", *flags, "--recipe=cable-paper", "--hidden", hidden, "--scaling", scaling, "--seeds", seeds, *more, out=OUT, backend=backend)
    return timing, list(csv.DictReader((OUT / "fits.csv").read_text().splitlines()))


def our_study(files: tuple[Path, ...], hidden: str, scaling: str, seeds: int, backend: str) -> tuple[Ours, int]:
    """Also returns the iterations of all the fits."""
    timing, fits = study_command(files, hidden, scaling, seeds, backend)
    ours = Ours(library("study", *files, hidden, scaling, seeds, backend=backend), timing, np.array([float(fit["error"]) for fit in fits]))
    return ours, sum(int(fit["iterations"]) for fit in fits)


def studies(sheet: Sheet) -> None:
    fastest, per_cpu, rates = [], [], []
    for i, (size, hidden, scaling, seeds, per_core) in enumerate(QUICK_CELLS if sheet.quick else CELLS):
        files, few, name = study_files(size), per_core * CORES, f"{size} runs × [{hidden}], {scaling}"
        ours, iterations = our_study(files, hidden, scaling, seeds, "go")
        ours.xla = on_xla("study", *files, hidden, scaling, seeds)
        ours.cell = cell("study", *files, hidden, scaling, seeds) if i < 2 else None
        sklearn = peer(study_peers.scikit_learn, *files, hidden, scaling, few, needs="sklearn", scale=seeds / few)
        jax = peer(study_peers.jax_lbfgs, *files, hidden, scaling, few, "cpu", needs="jax optax", scale=seeds / few)
        for label, theirs in ("scikit-learn", sklearn), ("JAX", jax):
            sheet.compare("Seed study", f"{name}, {seeds} seeds", ours, f"{label}, scaled from {few} seeds", theirs, 5, equal_error)
        if isinstance(sklearn, Timing) and isinstance(jax, Timing):
            fastest.append(min(sklearn.wall, jax.wall) / ours.library.wall)
        if isinstance(sklearn, Timing) and ours.command and i < 5:
            per_cpu.append(sklearn.cpu / ours.command.cpu)
            sheet.limit(f"`ersatz study` per CPU second against MLPRegressor, {name}", f"{figure(per_cpu[-1])} times", "4", per_cpu[-1] >= 4)
        weights = sum(a * b for a, b in itertools.pairwise([8, *study_peers.widths(hidden), 1]))
        flops = (6 * weights - 2 * 8 * study_peers.widths(hidden)[0]) * size * iterations
        rates.append(figure(flops / ours.library.cpu / 1e9))
    for work, ratios, target in ("`ersatz study` per CPU second against MLPRegressor", per_cpu, 6), ("Seed studies against the faster peer", fastest, 10):
        if ratios:
            mean = geometric_mean(ratios)
            sheet.limit(f"{work}, geometric mean of {len(ratios)} cells", f"{figure(mean)} times", str(target), mean >= target)
    sheet.notes.append(
        "Every side scales the data, trains by L-BFGS under scikit-learn's stopping rules, and predicts 5000 test runs for each seed. "
        "scikit-learn works in float64, the others in float32. The command also draws the study's figures. The ratios per CPU second set "
        "the whole command against scikit-learn's fits alone, without Python's start-up. Counting one gradient per iteration, "
        f"the cells' matrix products run at {', '.join(rates)} GFLOP per CPU second; the limit is under Machine."
    )


def gpu_backend(sheet: Sheet) -> str:
    if "xla:cuda" in backends():
        return "xla:cuda"
    if not sheet.quick:
        raise NotMeasured("there is no GPU with XLA's plugin")
    sheet.notes.append("There is no GPU: this only tries the row's code, on the CPU.")
    return "go"


def gpu_studies(sheet: Sheet) -> None:
    backend, seeds = gpu_backend(sheet), 8 * CORES if sheet.quick else 1000
    for size, hidden, scaling, _, _ in QUICK_CELLS[:1] if sheet.quick else CELLS:
        files = study_files(size)
        ours, _ = our_study(files, hidden, scaling, seeds, backend)
        jax = peer(study_peers.jax_lbfgs, *files, hidden, scaling, seeds, "cpu" if backend == "go" else "gpu", needs="jax optax")
        sheet.compare(f"Seed study on `{backend}`", f"{size} runs × [{hidden}], {scaling}, {seeds} seeds", ours, "JAX", jax, 3, equal_error)
    sheet.notes.append("Both sides multiply in full float32. ersatz's times include its compilation, and JAX's call does not. Memory is the host's.")


def gpu_paper(sheet: Sheet) -> None:
    backend, seeds = gpu_backend(sheet), 8 if sheet.quick else 1000
    sizes, widths = ("50,100", "5,10") if sheet.quick else ("10,20,50,100,200,500,1000,2000,5000", "1,2,5,10,20,50,100,200,500,1000")
    files = study_files(int(sizes.split(",")[-1]))
    ours, fits = study_command(files, widths, "linear,log", seeds, backend, "--sizes", sizes)
    measured = seconds(ours.wall)
    theirs = peer(study_peers.scikit_learn_grid, *files, sizes, widths, needs="sklearn", scale=seeds)
    if isinstance(theirs, Timing):
        errors: dict[tuple[str, ...], list[float]] = {}
        for fit in fits:
            errors.setdefault((fit["scaling"], fit["size"], fit["hidden"]), []).append(float(fit["error"]))
        typical = np.array([np.median(errors[key]) for key in study_peers.grid(sizes, widths)])
        ratio = math.exp(np.median(np.log(typical / theirs.answer)))
        check = sheet.checked("The cable paper's grid", Check(ratio <= (2 if sheet.quick else 1.2), f"error {figure(ratio)} times its"))
        measured += f"; scikit-learn needs {seconds(theirs.cpu)} of CPU, scaled from one seed; {check}"
    sheet.limit(f"The cable paper's grid on `{backend}`, {len(fits):,} fits, whole command", measured, "5 minutes", ours.wall <= 300)
