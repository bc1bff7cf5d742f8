"""The cable paper's recipe in scikit-learn and in JAX."""

import functools
import itertools
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from .clock import CORES, Array, Clock, on_all_cores


def widths(hidden: str) -> list[int]:
    return [int(width) for width in hidden.split("x")]


def scaled(data: Sequence[Array], scaling: str) -> tuple[Array, Array, Array, Array]:
    """Returns the training inputs and targets, the test inputs, and the test outputs in metres."""
    x, y, test_x, test_y = data
    if scaling == "log":
        x, y, test_x = np.log(x), np.log(y), np.log(test_x)
    low, span = x.min(0), np.ptp(x, axis=0)
    return (x - low) / span, y.ravel(), (test_x - low) / span, test_y.ravel()


def one_fit(data: Sequence[Array], hidden: str, scaling: str, seed: int) -> float:
    from sklearn.neural_network import MLPRegressor

    warnings.simplefilter("ignore")  # Most fits end at the limit of 200 iterations.
    x, y, test_x, test_y = data
    predicted = MLPRegressor(hidden_layer_sizes=widths(hidden), solver="lbfgs", random_state=seed).fit(x, y).predict(test_x)
    return float(np.linalg.norm((np.exp(predicted) if scaling == "log" else predicted) - test_y) / np.linalg.norm(test_y))


def warm_up(data: Sequence[Array]) -> None:
    """Makes scikit-learn's imports and first calls before the workers are forked."""
    one_fit(scaled([array[:5] for array in data], "linear"), "1", "linear", 0)


def some_fits(data: Sequence[Array], hidden: str, scaling: str, seeds: range) -> list[float]:
    return [one_fit(data, hidden, scaling, seed) for seed in seeds]


def scikit_learn(clock: Clock, *arguments: str) -> Array:
    *files, hidden, scaling, seeds = arguments
    data, shares = [np.load(file) for file in files], [range(core, int(seeds), CORES) for core in range(CORES)]
    warm_up(data)
    return np.concatenate(clock.time(lambda: on_all_cores(functools.partial(some_fits, scaled(data, scaling), hidden, scaling), shares)))


def grid(sizes: str, networks: str) -> list[tuple[str, str, str]]:
    return list(itertools.product(["linear", "log"], sizes.split(","), networks.split(",")))


def grid_fit(data: Sequence[Array], cell: tuple[str, str, str]) -> float:
    scaling, size, hidden = cell
    return one_fit(scaled([data[0][: int(size)], data[1][: int(size)], *data[2:]], scaling), hidden, scaling, 0)


def scikit_learn_grid(clock: Clock, *arguments: str) -> Array:
    *files, sizes, networks = arguments
    data = [np.load(file) for file in files]
    warm_up(data)
    return np.array(clock.time(lambda: on_all_cores(functools.partial(grid_fit, data), grid(sizes, networks))))


def jax_lbfgs(clock: Clock, *arguments: str) -> Array:
    """vmap over the seeds; on a CPU, also pmap over the cores, which XLA leaves idle on small arrays."""
    import jax
    import jax.numpy as jnp
    import optax

    *files, hidden, scaling, seeds, platform = arguments
    jax.config.update("jax_num_cpu_devices", CORES)
    jax.config.update("jax_default_matmul_precision", "highest")
    devices = jax.devices(platform)[: CORES if platform == "cpu" else 1]
    data = [a.astype(np.float32) for a in scaled([np.load(file) for file in files], scaling)]
    layers, solver = list(itertools.pairwise([data[0].shape[1], *widths(hidden), 1])), optax.lbfgs(memory_size=10)

    def forward(weights: Any, x: Any) -> Any:
        for w, b in weights[:-1]:
            x = jax.nn.relu(x @ w + b)
        return (x @ weights[-1][0] + weights[-1][1])[:, 0]

    def fit(seed: Any, x: Any, y: Any, test_x: Any, test_y: Any) -> Any:
        def loss(weights: Any) -> Any:
            return jnp.mean((forward(weights, x) - y) ** 2) / 2 + 1e-4 * sum(jnp.sum(w * w) for w, _ in weights) / (2 * len(y))

        def step(carry: Any) -> Any:
            weights, state, _ = carry
            value, gradient = optax.value_and_grad_from_state(loss)(weights, state=state)
            updates, state = solver.update(gradient, state, weights, value=value, grad=gradient, value_fn=loss)
            search = state[-1]
            steepest = jnp.max(jnp.array([jnp.abs(g).max() for g in jax.tree.leaves(search.grad)]))
            going = (state[0].count < 200) & (steepest > 1e-4) & (value - search.value > 2.2e-9 * jnp.maximum(value, 1))
            return optax.apply_updates(weights, updates), state, going

        keys = jax.random.split(jax.random.key(seed), len(layers))
        drawn = [jax.random.uniform(key, (a + 1, b), minval=-1) * (6 / (a + b)) ** 0.5 for key, (a, b) in zip(keys, layers)]
        start = [(block[:-1], block[-1]) for block in drawn]
        predicted = forward(jax.lax.while_loop(lambda carry: carry[2], step, (start, solver.init(start), True))[0], test_x)
        return jnp.linalg.norm((jnp.exp(predicted) if scaling == "log" else predicted) - test_y) / jnp.linalg.norm(test_y)

    axes, batches = (0, None, None, None, None), np.arange(int(seeds)).reshape(len(devices), -1)
    compiled = clock.compile(lambda: jax.pmap(jax.vmap(fit, axes), in_axes=axes, devices=devices).lower(batches, *data).compile())
    return clock.time(lambda: np.asarray(compiled(batches, *data)))
