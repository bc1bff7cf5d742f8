"""The PMSE paper's training: 240 epochs of Adam on batch norm, ReLU, batch norm and a linear layer."""

import functools
import math
import os
from typing import Any

import numpy as np

from . import inputs
from .clock import Array, Clock
from .kernel import cell
from .measure import on_xla, peer
from .sheet import Check, Sheet
from .surrogates import our_fit

EPOCHS, BATCH, RATE = 240, 32, 1e-4


class Standardised:
    def __init__(self, x: str, y: str, test_x: str) -> None:
        raw_x, raw_y = np.load(x), np.load(y)
        self.mean, self.scale = raw_y.mean(0), raw_y.std(0)
        self.x, self.test_x = (((a - raw_x.mean(0)) / raw_x.std(0)).astype(np.float32) for a in (raw_x, np.load(test_x)))
        self.y = ((raw_y - self.mean) / self.scale).astype(np.float32)
        self.hidden = raw_y.shape[1] // 100

    def physical(self, predicted: Any) -> Array:
        return np.asarray(np.asarray(predicted) * self.scale + self.mean)


def keras_training(clock: Clock, *files: str) -> Array:
    os.environ.setdefault("KERAS_BACKEND", "jax")  # On a CPU, several times faster than TensorFlow.
    import keras

    data, layers = Standardised(*files), keras.layers
    keras.utils.set_random_seed(0)
    model = keras.Sequential([
        keras.Input(data.x.shape[1:]), layers.BatchNormalization(), layers.Dense(data.hidden, "relu"),
        layers.BatchNormalization(), layers.Dense(data.y.shape[1]),
    ])
    model.compile(keras.optimizers.Adam(RATE), "mse", steps_per_execution=math.ceil(len(data.x) / BATCH))
    clock.compile(lambda: model.fit(data.x, data.y, BATCH, epochs=1, verbose=0))
    clock.time(lambda: model.fit(data.x, data.y, BATCH, epochs=EPOCHS - 1, verbose=0), once=True)
    return clock.aside(lambda: data.physical(model.predict(data.test_x, verbose=0)))


def jax_training(clock: Clock, *files: str) -> Array:
    """One compiled loop over all the epochs."""
    import jax
    import jax.numpy as jnp
    import optax

    data, adam = Standardised(*files), optax.adam(RATE, eps=1e-7)
    (runs, width), outputs = data.x.shape, data.y.shape[1]
    whole, shapes = runs - runs % BATCH, [(width, data.hidden), (data.hidden, outputs)]

    def forward(weights: Any, x: Any, moving: Any = None) -> Any:
        moments = []
        for i, (gain, shift, w, b) in enumerate(weights):
            x = jax.nn.relu(x) if i else x
            mean, variance = moving[i] if moving else (x.mean(0), x.var(0))
            moments.append((mean, variance))
            x = ((x - mean) * jax.lax.rsqrt(variance + 1e-3) * gain + shift) @ w + b
        return x, moments

    def loss(weights: Any, x: Any, y: Any) -> Any:
        predicted, moments = forward(weights, x)
        return jnp.mean((predicted - y) ** 2), moments

    def train(x: Any, y: Any) -> Any:
        def step(carry: Any, rows: Any) -> Any:
            weights, moving, state = carry
            gradient, moments = jax.grad(loss, has_aux=True)(weights, x[rows], y[rows])
            updates, state = adam.update(gradient, state)
            return (optax.apply_updates(weights, updates), optax.incremental_update(moments, moving, 0.01), state), None

        def epoch(carry: Any, key: Any) -> Any:
            order = jax.random.permutation(key, runs)
            carry, _ = jax.lax.scan(step, carry, order[:whole].reshape(-1, BATCH))
            return step(carry, order[whole:]) if whole < runs else (carry, None)

        keys, glorot = jax.random.split(jax.random.key(0), 2 + EPOCHS), jax.nn.initializers.glorot_uniform()
        weights = [(jnp.ones(a), jnp.zeros(a), glorot(key, (a, b)), jnp.zeros(b)) for key, (a, b) in zip(keys[:2], shapes)]
        return jax.lax.scan(epoch, (weights, [(jnp.zeros(a), jnp.ones(a)) for a, _ in shapes], adam.init(weights)), keys[2:])[0]

    compiled = clock.compile(lambda: jax.jit(train).lower(data.x, data.y).compile())
    weights, moving, _ = clock.time(lambda: jax.block_until_ready(compiled(data.x, data.y)))
    return clock.aside(lambda: data.physical(forward(weights, data.test_x, moving)[0]))


def same_mse(truth: Array, scale: Array, ours: Array, theirs: Array) -> Check:
    a, b = (float(np.mean(((predicted.reshape(truth.shape) - truth) / scale) ** 2)) for predicted in (ours, theirs))
    return Check(1 / 1.3 <= a / b <= 1.3, f"test MSE {a:.3g} against {b:.3g}")


def training(sheet: Sheet) -> None:
    size = 2.5 if sheet.quick else 1
    test_x, test_y = inputs.runs("indent", 100, seed=1, size=size)
    for count in [40] if sheet.quick else [75, 160]:
        x, y = inputs.runs("indent", count, size=size)
        ours, truth = our_fit(x, y, test_x, "pmse-paper"), np.load(test_y)
        ours.xla = on_xla("fit", x, y, test_x, "pmse-paper")
        ours.cell = cell("fit", x, y, test_x, "pmse-paper") if count < 100 else None
        for name, function, needs, target in ("Keras on JAX", keras_training, "keras jax", 10), ("JAX", jax_training, "jax optax", 1):
            check = functools.partial(same_mse, truth, np.load(y).std(0))
            sheet.compare("PMSE training", f"{count} runs × {truth.shape[1]} values", ours, name, peer(function, x, y, test_x, needs=needs), target, check)
    sheet.notes.append("No side computes a validation loss, and test predictions are off the clock. Keras's first epoch counts as its compilation.")
