"""Reading CSV, VTU and Gmsh files."""

import functools
from pathlib import Path
from typing import BinaryIO

import numpy as np

from . import inputs
from .clock import Array, Clock
from .kernel import cell
from .measure import command, library, need, peer
from .sheet import Check, Ours, Sheet, close, figure


def write_rows(file: BinaryIO, rows: Array, delimiter: str = " ") -> None:
    import pyarrow
    import pyarrow.csv

    table = pyarrow.table({str(j): column for j, column in enumerate(rows.T)})
    pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=False, delimiter=delimiter))


def write_csv(size: int, path: Path) -> None:
    with path.open("wb") as file:
        file.write(",".join(f"q{j}" for j in range(20)).encode() + b"\n")
        write_rows(file, np.random.default_rng(0).normal(0, 100, (size // 378, 20)), ",")


def write_frame(size: int, path: Path) -> None:
    """As pandas saves measurements: with an index, three decimals and some gaps."""
    import pandas

    random = np.random.default_rng(0)
    frame = pandas.DataFrame(random.normal(0, 100, (size // 75, 10)).round(3), columns=[f"q{j}" for j in range(10)])
    frame.mask(random.random(frame.shape) < 0.05).to_csv(path)


def write_vtu(size: int, path: Path) -> None:
    import meshio

    points, cells = inputs.triangles(size // 63)
    stress = np.random.default_rng(0).normal(0, 100, (len(points), 9))
    meshio.write_points_cells(path, np.c_[points, np.zeros(len(points))], [("triangle", cells)], point_data={"stress": stress})


def write_msh(size: int, path: Path) -> None:
    points, cells = inputs.triangles(size // (55 if size > 1e7 else 43))
    n, m = len(points), len(cells)
    with path.open("wb") as file:
        file.write(f"$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Nodes\n1 {n} 1 {n}\n2 1 0 {n}\n".encode())
        write_rows(file, np.arange(1, n + 1)[:, None])
        write_rows(file, np.c_[points, np.zeros(n)])
        file.write(f"$EndNodes\n$Elements\n1 {m} 1 {m}\n2 1 2 {m}\n".encode())
        write_rows(file, np.c_[1 : m + 1, cells + 1])
        file.write(b"$EndElements\n")


def write_binary_msh(size: int, path: Path) -> None:
    import meshio

    points, cells = inputs.triangles(size // 48)
    meshio.write_points_cells(path, np.c_[points, np.zeros(len(points))], [("triangle", cells)], file_format="gmsh", binary=True)


def digest(*arrays: Array) -> Array:
    """Gives the size of each array and every 101st of its values."""
    return np.concatenate([np.r_[array.size, array.flat[::101]] for array in arrays])


def pandas_read(clock: Clock, path: str, engine: str) -> Array:
    import pandas

    frame = clock.time(lambda: pandas.read_csv(path, engine=engine))
    return clock.aside(lambda: digest(frame.filter(like="q").to_numpy()))


def meshio_read(clock: Clock, path: str, form: str) -> Array:
    import meshio

    mesh = clock.time(lambda: meshio.read(path, form))
    return clock.aside(lambda: digest(mesh.points, mesh.cells[0].data, *([mesh.point_data["stress"]] if form == "vtu" else [])))


ENGINES = {"pyarrow": "pandas, pyarrow engine", "c": "pandas, C engine"}
FORMATS = {
    "csv": ("CSV", write_csv, "table", pandas_read, "pandas", ENGINES),
    "gaps-csv": ("CSV with an index and gaps", write_frame, "table", pandas_read, "pandas", ENGINES),
    "vtu": ("VTU, zlib", write_vtu, "mesh", meshio_read, "meshio", {"vtu": "meshio"}),
    "msh": ("Gmsh 4.1, text", write_msh, "mesh", meshio_read, "meshio", {"gmsh": "meshio"}),
    "binary-msh": ("Gmsh 4.1, binary", write_binary_msh, "mesh", meshio_read, "meshio", {"gmsh": "meshio"}),
}


def same_values(ours: Array, theirs: Array) -> Check:
    gap = 1e3  # Stands in for NaN, which equals nothing.
    return close(np.nan_to_num(ours, nan=gap), np.nan_to_num(theirs, nan=gap), 1e-12)


def reading(form: str, sheet: Sheet) -> None:
    title, write, job, read, module, ways = FORMATS[form]
    need(module, "pyarrow")
    for size in [100_000] if sheet.quick else [1_000_000, 500_000_000]:
        path = inputs.kept(f"read-{size}.{form.replace('-', '.')}", functools.partial(write, size))
        with path.open("rb") as file:  # Into the page cache, for whoever comes first.
            while file.read(1 << 24):
                pass
        ours = Ours(library(job, path), command("inspect", path), cell=cell(job, path) if size < 1e7 else None)
        for way, name in ways.items():
            theirs = peer(read, path, way, needs=module)
            sheet.compare(f"Reading {title}", f"{figure(path.stat().st_size / 1e6)} MB", ours, name, theirs, 2, same_values)
