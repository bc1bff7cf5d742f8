"""A filled contour figure, as a PNG."""

from pathlib import Path

import numpy as np

from . import inputs
from .clock import Array, Clock
from .kernel import cell
from .measure import SCRATCH, library, need, peer
from .sheet import Check, Ours, Sheet


def tricontourf(clock: Clock, *arguments: str) -> Array:
    from matplotlib.figure import Figure
    from matplotlib.tri import Triangulation

    points, cells, values = (np.load(file) for file in arguments[:3])

    def draw() -> None:
        picture = Figure((7, 6), dpi=160)
        axes = picture.subplots()
        axes.set_aspect("equal")
        bands = axes.tricontourf(Triangulation(points[:, 0], points[:, 1], cells), values.ravel(), np.linspace(-1, 1, 13))
        picture.colorbar(bands, label="Value")
        picture.savefig(arguments[3])

    clock.time(draw)
    return np.zeros(1)


def lightness(path: Path) -> Array:
    """Samples the largest coloured part of a picture on a grid."""
    from matplotlib.image import imread
    from scipy import ndimage

    pixels = imread(path)[..., :3]
    parts, _ = ndimage.label(np.ptp(pixels, axis=2) > 0.1)
    plot = pixels[ndimage.find_objects(parts)[np.bincount(parts.ravel())[1:].argmax()]]
    rows, columns = (np.linspace(0.02 * n, 0.98 * n, 60).astype(int) for n in plot.shape[:2])
    return np.asarray(plot[np.ix_(rows, columns)] @ [0.2126, 0.7152, 0.0722]).ravel()


def contour(sheet: Sheet) -> None:
    need("matplotlib", "scipy")
    files, our_picture, their_picture = [SCRATCH / f"{name}.npy" for name in ("points", "cells", "values")], SCRATCH / "ours.png", SCRATCH / "theirs.png"

    def same_picture(*_: Array) -> Check:
        correlation = np.corrcoef(lightness(our_picture), lightness(their_picture))[0, 1]
        return Check(bool(correlation >= 0.99), f"pictures correlate by {correlation:.3f}")

    for count in [2000] if sheet.quick else [2000, 1_000_000]:
        points, cells = inputs.triangles(count)
        x, y = points.T
        for file, array in zip(files, (points, cells, 0.99 * (np.sin(9 * x * x + 2 * y) * np.cos(7 * y))[None])):
            np.save(file, array)
        job = ("contour", f"{files[0]}::cells={files[1]}", files[2], our_picture)
        ours = Ours(library(*job), cell=cell(*job))
        sheet.compare("Contour figure", f"{len(cells):,} triangles", ours, "Matplotlib", peer(tricontourf, *files, their_picture, needs=""), 3, same_picture)
    sheet.notes.append("Both sides go from arrays in memory to a PNG file of 1120 × 960 pixels, with twelve bands, axes and a colour bar.")
