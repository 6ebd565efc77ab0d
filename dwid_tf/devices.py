"""Where networks run, and what is quickest there."""

import re
from pathlib import Path

import tensorflow as tf

_CPU_INFO = Path("/proc/cpuinfo")
_FIRST_WITH_BFLOAT16 = (8, 0)  # NVIDIA's compute capability, from Ampere on


def fastest_precision() -> str:
    """bfloat16 where there are instructions for it. Emulated, it is far slower than float32."""
    if gpus := tf.config.get_visible_devices("GPU"):
        details = map(tf.config.experimental.get_device_details, gpus)
        native = all(d.get("compute_capability", (0,)) >= _FIRST_WITH_BFLOAT16 for d in details)
    else:
        flags = _CPU_INFO.read_text() if _CPU_INFO.exists() else ""
        native = bool(re.search(r"\b(avx512|amx)_bf16\b", flags))
    return "bfloat16" if native else "float32"


def fastest_path() -> str:
    """The CNN's. A GPU has arithmetic to spare, and would wait for the sparse path's tables."""
    return "dense" if tf.config.get_visible_devices("GPU") else "sparse"
