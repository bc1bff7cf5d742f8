"""Prints the stored rows as Markdown."""

import datetime
import importlib.metadata
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

from .clock import CORES
from .measure import ROOT, backends
from .sheet import COMPARISONS, LIMITS, figure

METHOD = """\
Times are wall times on all the cores, unless they say CPU. A ratio is the peer's time over ersatz's.

- **Library** and **Peer's call** are the work alone, in a process that has its imports and inputs loaded. A first call under 4 s is \
followed by warm ones, whose median counts. A peer's compilation is stated apart; ersatz's is in every call that compiles. The target applies to this ratio.
- **Command** and **Peer's script** are whole processes: start-up, imports, compilation, reading and writing.
- **Notebook cell** is a new cell in a running kernel: it builds, loads the inputs and makes the library's call.
- A peer that is **scaled** did fewer seeds or runs. Its CPU time is multiplied up and spread perfectly over the cores, and its start-up is counted once.
- **Peak memory** is that of the largest process, so a peer with a worker per core uses more in all."""

PACKAGES = "numpy scipy scikit-learn pandas pyarrow meshio matplotlib jax optax keras".split()


def output(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout.strip() if shutil.which(command[0]) else ""


def stamp() -> str:
    return f"{datetime.date.today()} at {output('git', 'describe', '--always', '--dirty') or 'an unknown commit'}"


def arithmetic_limit() -> str:
    product = "import numpy, timeit; a = numpy.ones((1000, 1000), 'f'); print(2 / min(timeit.repeat(lambda: a @ a, number=1)))"
    return figure(float(output("env", "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", sys.executable, "-c", product)))


def machine() -> dict[str, str]:
    cpu = Path("/proc/cpuinfo").read_text() if platform.system() == "Linux" else ""
    name = re.search(r"model name\s*: (.*)", cpu)
    vectors = "AVX-512" if "avx512f" in cpu else "AVX2" if "avx2" in cpu else platform.machine()
    installed = {d.name.lower(): d.version for d in importlib.metadata.distributions()}
    return {
        "Processor": f"{name[1] if name else output('sysctl', '-n', 'machdep.cpu.brand_string')}, {vectors}, {CORES} cores",
        "Memory": f"{os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGE_SIZE') / 2**30:.0f} GiB",
        "Arithmetic limit": f"{arithmetic_limit()} GFLOP per CPU second in BLAS's float32 matrix product",
        "GPU": output("nvidia-smi", "--query-gpu=name", "--format=csv,noheader") or "none",
        "System": f"{platform.system()} {platform.machine()}",
        "ersatz": f"{output('go', 'env', 'GOVERSION')} with SIMD, {output('go', 'list', '-m', 'github.com/gomlx/gomlx')}; backends {', '.join(backends())}",
        "Peers": ", ".join([
            f"Python {platform.python_version()}", *(f"{p} {installed[p]}" for p in PACKAGES if p in installed),
            *(f"CalculiX {version}" for version in re.findall(r"Version (\S+)", output("ccx", "-v"))),
        ]),
    }


def table(header: list[str], lines: list[list[str]]) -> str:
    return "\n".join("| " + " | ".join(text.replace("|", "\\|") for text in line) + " |" for line in [header, ["---"] * len(header), *lines])


def page(rows: dict[str, Any]) -> str:
    """rows has the stored record of each row."""
    machines: dict[tuple[tuple[str, str], ...], list[str]] = {}
    dates: dict[str, list[str]] = {}
    for name, row in rows.items():
        dates.setdefault(row["stamp"], []).append(name)
        machines.setdefault(tuple(item for item in row["machine"].items() if item[0] != "Arithmetic limit"), []).append(name)
    parts = [
        "## Against the peers", table(COMPARISONS, [line for row in rows.values() for line in row["comparisons"]]),
        "## Other targets", table(LIMITS, [line for row in rows.values() for line in row["limits"]]),
        "## Method", METHOD, "\n".join(f"- `{name}`: {note}" for name, row in rows.items() for note in row["notes"]), "## Machine",
    ]
    for names in machines.values():
        parts.append(table(["Rows", ", ".join(names)], [list(item) for item in rows[names[0]]["machine"].items()]))
    parts.append("\n".join(f"- Measured on {date}: {', '.join(names)}." for date, names in dates.items()))
    return "\n\n".join(parts)
