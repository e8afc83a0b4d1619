#!/usr/bin/env python3
"""The stencils of stencils.h as jitted JAX, served by the protocol of peer.h.

XLA fuses multiplications with additions, so the code that is timed cannot give Java's bits. The digest is that of the
same formulas run one operation at a time, and is given only if the timed code's result is close to theirs.
"""
import itertools
import math
import os
import sys

# Whatever the libraries log would be taken for an answer.
os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
sys.excepthook = lambda kind, error, trace: print(kind.__name__ + ":", *str(error).split(), flush=True)
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_default_device", jax.devices(os.environ.get("PEER_JAX_PLATFORM", "gpu"))[0])

# In units of the cell type's epsilon, for each step. The cells are of the order of 1.
TOLERANCE = 16

workload, steps, shape = sys.argv[1], int(sys.argv[2]), tuple(map(int, sys.argv[3:]))
name = workload.removesuffix("-double")
Cell = np.uint8 if name == "life" else np.float32 if name == workload else np.float64


def ratio(above, below):
    return Cell(above) / Cell(below)


def shell(u, d):
    return u(-d, 0, 0) + u(d, 0, 0) + u(0, -d, 0) + u(0, d, 0) + u(0, 0, -d) + u(0, 0, d)


def heat2d(u):
    return u(0, 0) + Cell(0.2) * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) - 4 * u(0, 0))


def heat3d(u):
    return u(0, 0, 0) + Cell(0.1) * (shell(u, 1) - 6 * u(0, 0, 0))


def star(u, r):
    return sum((ratio(r + 1 - d, 4 * r * (r + 1)) * shell(u, d) for d in range(1, r + 1)), Cell(0.25) * u(0, 0, 0))


def box(u, r, total):
    offsets = itertools.product(range(-r, r + 1), repeat=len(shape))
    return sum(ratio(7 - sum(map(abs, at)), total) * u(*at) for at in offsets)


def wave(u, before, speed):
    laplacian = ratio(-205, 24) * u(0, 0, 0)
    for d, weight in enumerate([ratio(8, 5), ratio(-1, 5), ratio(8, 315), ratio(-1, 560)], 1):
        laplacian += weight * shell(u, d)
    return 2 * u(0, 0, 0) - before + speed * laplacian


def life(u):
    around = sum(u(*at) for at in itertools.product((-1, 0, 1), repeat=2) if any(at))
    return ((around == 3) | ((around == 2) & (u(0, 0) == 1))).astype(Cell)


radius, formula = {
    "heat2d": (1, heat2d),
    "box9": (1, lambda u: box(u, 1, 51)),
    "heat3d": (1, heat3d),
    "star13": (2, lambda u: star(u, 2)),
    "star25": (4, lambda u: star(u, 4)),
    "box27": (1, lambda u: box(u, 1, 135)),
    "box125": (2, lambda u: box(u, 2, 425)),
    "wave": (4, wave),
    "life": (1, life),
}[name]


def step(states, coefficients):
    padded = jnp.pad(states[0], radius, mode="edge")

    def tap(*offsets):
        # One program for all offsets when it runs alone, and a plain slice under jit.
        return jax.lax.dynamic_slice(padded, [radius + offset for offset in offsets], shape)

    return (formula(tap, *states[1:], *coefficients), *states[:-1])


# Two steps a turn let the loop go back and forth between two buffers with no copy.
advance = jax.jit(
    lambda states, coefficients: jax.lax.fori_loop(0, steps, lambda _, now: step(now, coefficients), states, unroll=2))


def noise():
    h = jnp.arange(1, math.prod(shape) + 1, dtype=jnp.uint32).reshape(shape) * np.uint32(0x9E3779B1)
    h = (h ^ h >> 15) * np.uint32(0x85EBCA77)
    h = (h ^ h >> 13) * np.uint32(0xC2B2AE3D)
    return h ^ h >> 16


@jax.jit
def inputs():
    state = (noise() >> 31).astype(Cell) if name == "life" else (noise() >> 8).astype(Cell) * Cell(2**-24)
    return ((state, state), (((noise() & 63) + 32).astype(Cell) * Cell(2**-10),)) if name == "wave" else ((state,), ())


@jax.jit
def digest(cells):
    bits = cells.view(f"int{8 * cells.dtype.itemsize}").astype(jnp.int64)
    return jnp.sum(bits * (noise() | 1).astype(jnp.int64))


def check(states, coefficients):
    timed = advance(states, coefficients)[0]
    for _ in range(steps):
        states = step(states, coefficients)
    error = jnp.max(jnp.abs(timed - states[0]))
    if not error <= (0 if name == "life" else TOLERANCE * steps * np.finfo(Cell).eps):
        raise ArithmeticError(f"the jitted result is off by {error}")
    return int(digest(states[0]))


arrays = inputs()
jax.block_until_ready(advance(*arrays))
print(0, flush=True)
for line in sys.stdin:
    for _ in range(int(line)):
        result = advance(*arrays)
    if int(line):
        jax.block_until_ready(result)
    print(0 if int(line) else check(*arrays), flush=True)
