"""What the networks need to know of the backend that Keras runs on."""

from collections.abc import Callable
from typing import Any

import keras

Tensor = Any


def fused(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile with XLA under TensorFlow, whose own scatters are four times slower.

    Matrix products stay outside, because oneDNN's are quicker than XLA's.
    """
    if keras.backend.backend() != "tensorflow":
        return function
    import tensorflow as tf

    return tf.function(function, jit_compile=True, autograph=False)
