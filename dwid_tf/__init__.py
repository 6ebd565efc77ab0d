"""Online, text-independent writer identification. Importing it does not load TensorFlow."""

from dwid_tf.errors import DwidError, InkError
from dwid_tf.ink.formats.inkml.writing import to_inkml
from dwid_tf.ink.ink import Ink
from dwid_tf.ink.reading import read
from dwid_tf.recognition.classifier import Classifier
from dwid_tf.recognition.gallery import Gallery
from dwid_tf.recognition.loading import compare
from dwid_tf.recognition.results import Identification, Verification

__all__ = [
    "Classifier",
    "DwidError",
    "Gallery",
    "Identification",
    "Ink",
    "InkError",
    "Verification",
    "compare",
    "read",
    "to_inkml",
]
