"""Loading TensorFlow without its start-up messages."""

import os
import sys


def load_tensorflow() -> None:
    """Import TensorFlow. Set `TF_CPP_MIN_LOG_LEVEL` to see what it says."""
    if "tensorflow" in sys.modules or "TF_CPP_MIN_LOG_LEVEL" in os.environ:
        return
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
    # Its libraries write to the descriptor before they read any setting.
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        import tensorflow as tf
    finally:
        os.dup2(saved, 2)
        os.close(saved)
    tf.get_logger().setLevel("ERROR")
