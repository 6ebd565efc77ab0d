"""Convolution and pooling computed only where there is ink.

Away from the ink, every site of a layer holds the same vector: the background. So a layer is
its background plus a table of differences from it, one row per active site. Convolution is
linear, so each row is multiplied by all the kernel's taps in one matrix product, and the
products are summed straight into the 2 x 2 blocks that pooling reduces. A corner that nothing
reaches stays zero, which is exactly the background. So does a row that only pads a table.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import keras
from keras import ops

from dwid_tf.architecture import POOL

Tensor = Any  # of whichever backend Keras runs on


class Routes(NamedTuple):
    """One layer's index tables."""

    targets: Tensor  # (sites * taps,): 4 * block + corner for each product; -1 if off the grid
    blocks: Tensor  # (blocks,): each block's place in the flattened output grid; -1 pads


def convolve_and_pool(differences: Tensor, kernel: Tensor, routes: Routes) -> Tensor:
    """Max-pool the convolution of differences from the background.

    Args:
        differences: (sites, inputs).
        kernel: (height, width, inputs, filters), as a dense convolution has it.

    Returns:
        (blocks, filters) differences from the convolved background.
    """
    inputs, filters = kernel.shape[2:]
    all_taps = ops.reshape(ops.transpose(kernel, (2, 0, 1, 3)), (inputs, -1))
    products = ops.reshape(ops.matmul(differences, all_taps), (-1, filters))

    # Left to itself, the compiled scatter would keep a copy of the products for its gradient.
    @ops.custom_gradient
    def sum_into_corners(products: Tensor) -> tuple[Tensor, Callable[..., Tensor]]:
        def gradient(*arguments: Tensor, upstream: Tensor = None) -> Tensor:
            return _gather(arguments[0] if upstream is None else upstream, routes.targets)

        return _scatter(products, routes), gradient

    corners = ops.reshape(sum_into_corners(products), (1, -1, POOL, filters))
    return ops.reshape(ops.max_pool(corners, POOL), (-1, filters))


def dense_convolve_and_pool(x: Tensor, kernel: Tensor) -> Tensor:
    """The same for small (characters, side, side, inputs) grids with no background to skip.

    At this size one matrix product is quicker than a convolution.
    """
    side, inputs = x.shape[1], x.shape[3]
    size, filters = kernel.shape[0], kernel.shape[3]
    out = side - size + 1
    patches = ops.reshape(_patches(x, size), (-1, size * size * inputs))
    sums = ops.matmul(patches, ops.reshape(kernel, (-1, filters)))
    return ops.max_pool(ops.reshape(sums, (-1, out, out, filters)), POOL)


def fused(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile with XLA under TensorFlow, whose own scatters are four times slower.

    Matrix products stay outside, because oneDNN's are quicker than XLA's.
    """
    if keras.backend.backend() != "tensorflow":
        return function
    import tensorflow as tf

    return tf.function(function, jit_compile=True, autograph=False)


@fused
def _scatter(products: Tensor, routes: Routes) -> Tensor:
    return ops.segment_sum(products, routes.targets, ops.shape(routes.blocks)[0] * POOL**2)


@fused
def _patches(x: Tensor, size: int) -> Tensor:
    out = x.shape[1] - size + 1
    taps = [x[:, r : r + out, c : c + out] for r in range(size) for c in range(size)]
    return ops.concatenate(taps, axis=3)


@fused
def _gather(corners: Tensor, targets: Tensor) -> Tensor:
    rows = ops.take(corners, ops.maximum(targets, 0), axis=0)
    return ops.where(targets[:, None] >= 0, rows, ops.zeros_like(rows))
