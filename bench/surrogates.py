"""The default fit, and prediction."""

import functools
import json
import pickle
import warnings
from pathlib import Path

import numpy as np

from . import inputs
from .clock import Array, Clock
from .kernel import cell
from .measure import SCRATCH, command, ersatz, library, need, on_xla, peer
from .sheet import Check, Ours, Sheet, close, figure, seconds

MODEL, PREDICTED = SCRATCH / "model.npz", SCRATCH / "predicted.npy"


def our_fit(x: Path, y: Path, test_x: Path, recipe: str) -> Ours:
    whole = command("fit", "--inputs", x, "--outputs", y, "--recipe", recipe, out=MODEL)
    ersatz("predict", "--model", MODEL, "--inputs", test_x, "--out", PREDICTED)
    return Ours(library("fit", x, y, test_x, recipe), whole, np.load(PREDICTED))


def gaussian_process(clock: Clock, *files: str) -> Array:
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import ConstantKernel, Matern
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    warnings.simplefilter("ignore")  # Length scales reach their bounds.
    x, y, test_x = (np.log(np.load(file)) for file in files)
    kernel = ConstantKernel() * Matern(np.ones(x.shape[1]), nu=2.5)
    model = make_pipeline(StandardScaler(), GaussianProcessRegressor(kernel, alpha=1e-8, normalize_y=True))
    clock.time(lambda: model.fit(x, y))
    return clock.aside(lambda: np.asarray(np.exp(model.predict(test_x))))


def unexplained(truth: Array, predicted: Array) -> float:
    return float(np.linalg.norm(predicted.reshape(truth.shape) - truth) / np.linalg.norm(truth - truth.mean(0)))


def lower_error(truth: Array, ours: Array, theirs: Array) -> Check:
    a, b = unexplained(truth, ours), unexplained(truth, theirs)
    return Check(a < b, f"error {a:.2g} against {b:.2g}")


def fit(sheet: Sheet) -> None:
    test_x, test_y = inputs.runs("cable", 5000, seed=1)
    for count in [40] if sheet.quick else [100, 1000]:
        x, y = inputs.runs("cable", count)
        ours = our_fit(x, y, test_x, "auto")
        ours.xla = on_xla("fit", x, y, test_x, "auto")
        ours.cell = cell("fit", x, y, test_x, "auto") if count < 1000 else None
        theirs, check = peer(gaussian_process, x, y, test_x, needs="sklearn"), functools.partial(lower_error, np.load(test_y))
        sheet.compare("Default fit", f"{count} cable runs", ours, "scikit-learn's Gaussian process", theirs, 3 if count == 1000 else None, check)
    sheet.notes.append(
        "scikit-learn fits one Matérn 5/2 process, with a length scale per input, and is told to take logarithms. "
        "ersatz finds its scalings, cross-validates its learners and calibrates intervals. Test predictions are off the clock."
    )


def write_twins(x: Path, y: Path, pickled: Path) -> None:
    """Trains a network in scikit-learn, and puts the same one into ersatz's model file."""
    from sklearn.neural_network import MLPRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    scaler, network = StandardScaler(), MLPRegressor(hidden_layer_sizes=[100], solver="lbfgs", max_iter=50, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        pickled.write_bytes(pickle.dumps(make_pipeline(scaler, network).fit(np.load(x), np.load(y).ravel())))
    ersatz("fit", "--inputs", x, "--outputs", y, "--recipe=pmse-paper", "--out", MODEL)
    arrays = dict(np.load(MODEL))
    description = json.loads(bytes(arrays["ersatz"]))
    member = description["Parts"][0]["Members"][0]
    member["Network"]["Sizes"] = [scaler.n_features_in_, 100, 1]
    member["Features"]["Scaler"] = {"Offset": list(scaler.mean_), "Scale": list(scaler.scale_)}
    arrays["ersatz"] = np.frombuffer(json.dumps(description).encode(), arrays["ersatz"].dtype)
    arrays["part0.member0.weights"] = np.concatenate([np.c_[w.T, b].ravel() for w, b in zip(network.coefs_, network.intercepts_)])
    arrays["part0.scale"], arrays["part0.mean"] = np.ones(1), np.zeros(1)
    np.savez(MODEL, **arrays)


def pipeline_predict(clock: Clock, pickled: str, file: str) -> Array:
    model, x = pickle.loads(Path(pickled).read_bytes()), np.load(file)
    return np.asarray(clock.time(lambda: model.predict(x)))


def our_prediction(x: Path) -> Ours:
    whole = command("predict", "--model", MODEL, "--inputs", x, out=PREDICTED)
    return Ours(library("predict", MODEL, x), whole, np.load(PREDICTED), cell("predict", MODEL, x), on_xla("predict", MODEL, x))


def predict(sheet: Sheet) -> None:
    need("sklearn")
    pickled = SCRATCH / "model.pickle"
    write_twins(*inputs.runs("cable", 1000), pickled)
    for count, target in (1, 5), (1000 if sheet.quick else 100_000, 2):
        x = inputs.design("cable", count, seed=2)
        theirs, check = peer(pipeline_predict, pickled, x, needs="sklearn"), functools.partial(close, tolerance=1e-4)
        sheet.compare("Prediction", f"{count:,} × 8 inputs", our_prediction(x), "scikit-learn", theirs, target, check)
    sheet.notes.append("Both sides hold the same scaler and network of 100 ReLU neurons, with the same weights.")


def field(sheet: Sheet) -> None:
    size, count = (2.5, 40) if sheet.quick else (1, 75)
    (x, y), (test_x, test_y) = inputs.runs("indent", count, size=size), inputs.runs("indent", 1, seed=3, size=size)
    fitting = ersatz("fit", "--inputs", x, "--outputs", y, "--out", MODEL)
    call, truth = library("predict", MODEL, test_x), np.load(test_y).ravel()
    error = float(np.linalg.norm(call.answer - truth) / np.linalg.norm(truth))
    check = sheet.checked("One plate field", Check(error <= 0.05, f"{figure(100 * error)}% from the solver's"))
    sheet.limit(f"Default fit to {count} plate runs, whole command", seconds(fitting.wall), "45 s", fitting.wall <= 45)
    sheet.limit(f"One plate field of {truth.size} values from that model", f"{seconds(call.wall)}; {check}", "0.5 ms", call.wall <= 5e-4)
