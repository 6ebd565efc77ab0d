"""Convolution and pooling computed only where there is ink.

Away from the ink, every site of a layer holds the same vector: the background. So a layer is
its background plus a table of differences from it, one row per active site. Convolution is
linear, so each row is multiplied by all the kernel's taps in one matrix product, and the
products are summed straight into the 2 x 2 blocks that pooling reduces. A corner that nothing
reaches stays zero, which is exactly the background. So does a row that only pads a table.
"""

from collections.abc import Callable
from typing import NamedTuple

from keras import ops

from dwid_tf.architecture import POOL
from dwid_tf.networks.compiling import Tensor, fused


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


@fused
def _scatter(products: Tensor, routes: Routes) -> Tensor:
    return ops.segment_sum(products, routes.targets, ops.shape(routes.blocks)[0] * POOL**2)


@fused
def _gather(corners: Tensor, targets: Tensor) -> Tensor:
    rows = ops.take(corners, ops.maximum(targets, 0), axis=0)
    return ops.where(targets[:, None] >= 0, rows, ops.zeros_like(rows))
