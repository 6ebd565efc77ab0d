"""Online, text-independent writer identification. Each name is loaded when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dwid_tf.errors import DwidError as DwidError
    from dwid_tf.errors import InkError as InkError
    from dwid_tf.ink.formats.inkml.writing import to_inkml as to_inkml
    from dwid_tf.ink.ink import Ink as Ink
    from dwid_tf.ink.reading import read as read
    from dwid_tf.recognition.attribution import attribute as attribute
    from dwid_tf.recognition.audit import Audit as Audit
    from dwid_tf.recognition.audit import audit as audit
    from dwid_tf.recognition.classifier import Classifier as Classifier
    from dwid_tf.recognition.comparison import compare as compare
    from dwid_tf.recognition.gallery import Gallery as Gallery
    from dwid_tf.recognition.grouping import Grouping as Grouping
    from dwid_tf.recognition.grouping import group as group
    from dwid_tf.recognition.vectors import embed as embed
    from dwid_tf.scoring.results import Identification as Identification
    from dwid_tf.scoring.results import Verification as Verification

_HOMES = {
    "Audit": "recognition.audit",
    "Classifier": "recognition.classifier",
    "DwidError": "errors",
    "Gallery": "recognition.gallery",
    "Grouping": "recognition.grouping",
    "Identification": "scoring.results",
    "Ink": "ink.ink",
    "InkError": "errors",
    "Verification": "scoring.results",
    "attribute": "recognition.attribution",
    "audit": "recognition.audit",
    "compare": "recognition.comparison",
    "embed": "recognition.vectors",
    "group": "recognition.grouping",
    "read": "ink.reading",
    "to_inkml": "ink.formats.inkml.writing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
