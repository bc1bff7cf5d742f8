"""The plate against SciPy and CalculiX, and the cable."""

import functools
import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

from . import inputs
from .clock import CORES, Array, Clock, on_all_cores
from .kernel import cell
from .measure import SCRATCH, NotMeasured, Timing, command, library, need, peer, shared
from .sheet import Check, Ours, Sheet, close, figure, megabytes, seconds

PAPER_MESH = "data/pmse-paper/Job.inp"
OUT = SCRATCH / "simulated.npy"


def shared_peer(name: str) -> Any:
    need("scipy")
    sys.path.append(str(shared(f"peers/{name}.py").parent))
    sys.dont_write_bytecode = True
    return importlib.import_module(name)


def write_refined(path: Path) -> None:
    """Writes the paper's mesh with each element cut into 16."""
    points, quads = shared_peer("indent_scipy").read_mesh()
    for _ in range(2):
        points, nodes = shared_peer("indent_calculix").add_midsides(points, quads)
        nodes, points = np.c_[nodes, len(points) + np.arange(len(quads))], np.vstack([points, points[quads].mean(1)])
        quads = nodes[:, [0, 4, 8, 7, 4, 1, 5, 8, 8, 5, 2, 6, 7, 8, 6, 3]].reshape(-1, 4)
    with path.open("w") as file:
        np.savetxt(file, np.c_[1 : len(points) + 1, points], "%d, %.17g, %.17g", header="*Heading\n*Node", comments="")
        np.savetxt(file, np.c_[1 : len(quads) + 1, quads + 1], "%d", ", ", header="*Element, type=CPE4H", comments="")


def from_rest(model: Any, move: Array) -> Any:
    return model.solve(move)


def from_neighbour(model: Any, case: tuple[Array, Any]) -> Any:
    row, start = case
    return model.s22_element_nodal(model.solve(row[:2], start), row[2])


def share(solve: Any, model: Any, cases: list[Any]) -> list[Any]:
    return [solve(model, case) for case in cases]


def scipy_plate(clock: Clock, design: str, mesh: str, count: str) -> Array:
    """Solves the first rows of the design, each from the solution of its nearest neighbour in the whole design."""
    model, rows, each = shared_peer("indent_scipy").Model(path=mesh), np.load(design), int(count) // CORES

    def solve_all(solve: Any, cases: list[Any]) -> list[Any]:
        shares = on_all_cores(functools.partial(share, solve, model), [cases[i : i + each] for i in range(0, len(cases), each)])
        return [result for results in shares for result in results]

    moves = rows[:, :2]
    nearest = [moves[np.argsort(np.linalg.norm(moves - move, axis=1))[1]] for move in moves[: int(count)]]
    starts = clock.aside(lambda: solve_all(from_rest, nearest))
    return np.array(clock.time(lambda: solve_all(from_neighbour, list(zip(rows, starts))), once=True))


def same_stress(count: int, ours: Array, theirs: Array) -> Check:
    gaps = np.linalg.norm((ours[: theirs.size] - theirs).reshape(count, -1), axis=1) / np.linalg.norm(theirs.reshape(count, -1), axis=1)
    return Check(bool(gaps.max() <= 0.01), f"S22 within {gaps.max():.1g}")


def plate(sheet: Sheet) -> None:
    design, meshes = inputs.design("indent", 200), [shared(PAPER_MESH)]
    shared_peer("indent_scipy")
    if not sheet.quick:
        meshes.append(inputs.kept("plate-16.inp", write_refined))
    for mesh, elements, count, few in zip(meshes, (1679, 16 * 1679), (2 * CORES if sheet.quick else 200, 8 * CORES), (CORES * (1 if sheet.quick else 10), CORES)):
        x, few = SCRATCH / "loads.npy", min(few, count)
        np.save(x, np.load(design)[:count])
        ours = Ours(library("plate", x, mesh), command("simulate", "indent", "--inputs", x, "--mesh", mesh, out=OUT), np.load(OUT))
        ours.cell = cell("plate", x, mesh) if mesh == meshes[0] else None
        theirs = peer(scipy_plate, design, mesh, few, needs="joblib threadpoolctl", scale=count / few)
        size = f"{count} runs, {elements:,} elements"
        sheet.compare("Plate", size, ours, f"SciPy, scaled from {few} runs", theirs, 10, functools.partial(same_stress, few))
        if isinstance(theirs, Timing) and ours.command:
            ratio = theirs.cpu / ours.command.cpu
            sheet.limit(f"`ersatz simulate indent` per CPU second against SciPy, {size}", f"{figure(ratio)} times", "5", ratio >= 5)
    sheet.notes.append(
        "SciPy starts each run from the solution of its nearest neighbour among 200, which is given to it free, as is its set-up. "
        "ersatz is given nothing, and on the large mesh solves only the first of the 200 runs."
    )


def calculix_force(clock: Clock, folder: str, increment: str) -> Array:
    job = Path(folder, "plate")
    job.with_suffix(".inp").write_text(shared_peer("indent_calculix").deck("CPE8R", 200, float(increment)))
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    clock.time(lambda: subprocess.run(["ccx", job.name], cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True), once=True)
    return -np.array(job.with_suffix(".dat").read_text().split()[-3:-1], float)


def calculix(sheet: Sheet) -> None:
    mesh, x, force = shared(PAPER_MESH), SCRATCH / "load.npy", SCRATCH / "force.npy"
    np.save(x, [shared_peer("indent_calculix").JOB])
    if sheet.quick or not shutil.which("ccx"):
        raise NotMeasured("CalculiX has no quick case" if sheet.quick else "CalculiX is not installed")
    whole = command("simulate", "indent", "--inputs", x, "--mesh", mesh, "--force-out", force, out=OUT)
    ours = Ours(library("plate", x, mesh), whole)
    ours.library.answer = np.load(force)

    def same_force(a: Array, b: Array) -> Check:
        gap = float(np.linalg.norm(a - b) / np.linalg.norm(a))
        return Check(gap <= 0.05, f"force within {gap:.1%}")

    sheet.compare("Plate", "1 run, 1,679 elements", ours, "CalculiX, one core", peer(calculix_force, SCRATCH, 0.05, needs=""), None, same_force)
    sheet.notes.append("CalculiX is for scale only: it needs quadratic elements, penalties for volume and contact, and many load steps.")


def cable(sheet: Sheet) -> None:
    count, x, still = 200 if sheet.quick else 10_000, SCRATCH / "spans.npy", 20
    spans = np.load(inputs.design("cable", count))
    spans[:still, [2, 5, 6]] = 1e14, 0, 0  # Inextensible, level and in still air: the catenary.
    np.save(x, spans)
    call, whole = library("cable", x), command("simulate", "cable", "--inputs", x, out=OUT)
    parameter = spans[:still, 3] / (9.81 * spans[:still, 0])
    check = close(np.load(OUT).ravel()[:still], parameter * (np.cosh(spans[:still, 4] / (2 * parameter)) - 1), 1e-6)
    sheet.checked("The cable's library and command", close(call.answer, np.load(OUT).ravel(), 0))
    measured = f"command {seconds(whole.wall)} in {megabytes(whole.peak)}, library {seconds(call.wall)}"
    sheet.limit(f"{count:,} cable runs", f"{measured}; {sheet.checked('The cable', check)} of the catenary", "2 s", whole.wall <= 2)
