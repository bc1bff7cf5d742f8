"""Runs the chosen rows, stores each, and prints the latest of all."""

import argparse
import dataclasses
import functools
import json
import shutil
import sys
import time
from collections.abc import Callable

from . import editing, figures, metrics, page, reading, simulators, studies, surrogates, training
from .measure import HOME, SCRATCH, Failed, NotMeasured
from .sheet import Sheet

ROWS: dict[str, Callable[[Sheet], None]] = {
    "studies": studies.studies, "gpu-studies": studies.gpu_studies, "gpu-paper": studies.gpu_paper,
    "plate": simulators.plate, "calculix": simulators.calculix, "cable": simulators.cable,
    "training": training.training, "fit": surrogates.fit, "metrics": metrics.metrics, "contour": figures.contour,
    **{form: functools.partial(reading.reading, form) for form in reading.FORMATS},
    "predict": surrogates.predict, "field": surrogates.field, "editing": editing.editing,
}


def run(name: str, quick: bool) -> Sheet:
    sheet, start = Sheet(quick), time.perf_counter()
    try:
        ROWS[name](sheet)
    except NotMeasured as reason:
        sheet.limits.append([f"`{name}`", f"not measured: {reason}", ""])
    except Failed as failure:
        sheet.limits.append([f"`{name}`", f"**FAILED**: {failure}", ""])
        sheet.failures.append(f"{name}: {failure}")
    print(f"{name}: {time.perf_counter() - start:.0f} s", file=sys.stderr)
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description="Times ersatz beside its peers, and prints the latest result of every row.")
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)}; default: all")
    parser.add_argument("--quick", action="store_true", help="tiny inputs, to try the harness; stored apart")
    parser.add_argument("--table", action="store_true", help="measure nothing")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)}; choose from {', '.join(ROWS)}")
    store = HOME / ("quick" if options.quick else "results")
    store.mkdir(exist_ok=True)
    failures: list[str] = []
    if not options.table:
        machine, stamp = page.machine(), page.stamp()
        SCRATCH.mkdir(exist_ok=True)
        try:
            for name in options.rows or ROWS:
                sheet = run(name, options.quick)
                failures += sheet.failures
                (store / f"{name}.json").write_text(json.dumps(dataclasses.asdict(sheet) | {"machine": machine, "stamp": stamp}))
        finally:
            shutil.rmtree(SCRATCH)
    print(page.page({name: json.loads(path.read_text()) for name in ROWS if (path := store / f"{name}.json").exists()}))
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
