"""Seeded inputs, made once and kept under .tools/bench/inputs."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from .clock import Array
from .measure import HOME, SCRATCH, ersatz

BOUNDS = {
    "cable": ([1, 0.02, 2e7, 15e3, 100, 1, 1, 0.8], [2.5, 0.04, 6e7, 50e3, 600, 50, 30, 1.4]),
    "indent": ([-3, -3, 0.001], [3, -0.1, 1000]),
}


def kept(name: str, write: Callable[[Path], object]) -> Path:
    path = HOME / "inputs" / name
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        write(SCRATCH / name)
        (SCRATCH / name).rename(path)
    return path


def design(simulator: str, count: int, seed: int = 0) -> Path:
    low, high = BOUNDS[simulator]
    uniform = np.random.default_rng([count, seed]).uniform
    return kept(f"{simulator}-{count}-{seed}-x.npy", lambda path: np.save(path, uniform(low, high, (count, len(low)))))


def runs(simulator: str, count: int, seed: int = 0, size: float = 1) -> tuple[Path, Path]:
    """Returns the files of inputs and outputs. size is that of the plate's elements."""
    x, options = design(simulator, count, seed), ["--size", size] if simulator == "indent" else []
    return x, kept(f"{simulator}-{count}-{seed}-{size}-y.npy", lambda path: ersatz("simulate", simulator, "--inputs", x, "--out", path, *options))


def triangles(cells: int) -> tuple[Array, Array]:
    """Returns the points and about so many triangles of an uneven mesh of the unit square."""
    n = round((cells / 2) ** 0.5) + 1
    points = np.stack(np.meshgrid(*[np.linspace(0, 1, n)] * 2), axis=-1)
    points[1:-1, 1:-1] += np.random.default_rng(0).uniform(-0.2, 0.2, (n - 2, n - 2, 2)) / n
    corner = np.arange(n * n).reshape(n, n)[:-1, :-1].reshape(-1, 1)
    return points.reshape(-1, 2), (corner + [0, 1, n + 1, 0, n + 1, n]).reshape(-1, 3)
