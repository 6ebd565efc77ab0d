"""Where training runs, and in which precision."""

import re
from functools import cache
from pathlib import Path

import tensorflow as tf

_CPU_INFO = Path("/proc/cpuinfo")


@cache
def default_strategy() -> tf.distribute.Strategy:
    """Mirrored over all visible GPUs, or else the CPU. A second would clash with the first."""
    devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
    return tf.distribute.MirroredStrategy([device.name for device in devices])


def fastest_precision() -> str:
    """bfloat16 on a CPU with instructions for it. Emulated, it is far slower than float32."""
    on_cpu = not tf.config.list_logical_devices("GPU") and _CPU_INFO.exists()
    native = on_cpu and re.search(r"\b(avx512|amx)_bf16\b", _CPU_INFO.read_text())
    return "bfloat16" if native else "float32"
