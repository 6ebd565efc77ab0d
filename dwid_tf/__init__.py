"""Online, text-independent writer identification. Importing it does not load TensorFlow."""

from dwid_tf.errors import DwidError, InkError
from dwid_tf.ink.formats.inkml.writing import to_inkml
from dwid_tf.ink.ink import Ink
from dwid_tf.ink.reading import read

__all__ = ["DwidError", "Ink", "InkError", "read", "to_inkml"]
