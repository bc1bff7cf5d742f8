"""Running an edited notebook cell again."""

import statistics
import time

from .kernel import MODULE, Kernel
from .sheet import Check, Sheet, seconds

IMPORTS = "".join(f'import "{MODULE}/pkg/{name}"\n' for name in ("dataset", "figure", "indent", "metric", "notebook", "surrogate"))

SCORE = """%%
truth := notebook.Must(dataset.FromRows([][]float64{{1, 2, 3}, {4, 5, 6}}))
notebook.Say("EDIT %g", notebook.Must(metric.Measure(truth, truth)).MSE)"""

CONTOUR = """var plate = notebook.Must(indent.NewMesh(SIZE))
var runs = notebook.Keep(func() (dataset.Runs, error) {
	batch, err := notebook.Must(indent.New(plate)).Simulate(indent.PaperInputs(), indent.Options{})
	return batch.Runs, err
})
var trainRows, _, testRows = indent.PaperSplit()
var model = notebook.Keep(func() (*surrogate.Model, error) {
	return surrogate.Fit(runs.Take(trainRows), surrogate.Options{Recipe: surrogate.PMSEPaper})
})
%%
test := runs.Take(testRows)
e := notebook.Must(metric.Measure(test.Outputs, notebook.Must(model.Predict(test.Inputs)).Outputs))
notebook.Show(figure.Contour{Title: "EDIT", Mesh: plate, Panels: []figure.Panel{{Values: e.PMSE}}})
notebook.Say("EDIT %g", e.MSE)"""


def editing(sheet: Sheet) -> None:
    kernel, repeats = Kernel(), 1 if sheet.quick else 3
    # GoNB builds nothing for a cell with no statement at all. The first call fills the build cache.
    empty = statistics.median([kernel.run(f"%%\n_ = {i}")[0] for i in range(1 + repeats)][1:])
    for name, code in ("scores a small table", SCORE), ("loads kept runs and a kept model, predicts, scores and draws", CONTOUR):
        code = IMPORTS + code.replace("SIZE", "2.5" if sheet.quick else "1")
        kernel.run(code)
        walls = []
        for _ in range(repeats):
            edit = f"Edit {time.time_ns()}"
            wall, shown = kernel.run(code.replace("EDIT", edit))
            sheet.checked(f"The cell that {name}", Check(edit in shown, "its output does not show the edit"))
            walls.append(wall)
        edited = statistics.median(walls)
        measured = f"{seconds(edited)}; an empty cell takes {seconds(empty)}"
        sheet.limit(f"An edited cell that {name}", measured, "at most 1.5 s more", edited - empty <= 1.5)
