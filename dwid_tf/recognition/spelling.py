"""From a name as it was typed to a writer in a gallery."""

import unicodedata

from dwid_tf.errors import DwidError, NotEnrolledError
from dwid_tf.ink.names import visible_name
from dwid_tf.recognition.store import Store

_MAX_NAME_LENGTH = 200


def check_name(typed: str) -> None:
    """Raise a `DwidError` unless a writer may have this name."""
    name = visible_name(typed)
    unprintable = any(unicodedata.category(letter) in ("Cc", "Cs", "Cn") for letter in name)
    if not name or unprintable or len(name) > _MAX_NAME_LENGTH:
        raise DwidError(f"a writer's name takes 1 to {_MAX_NAME_LENGTH} printable characters")


def known(store: Store, typed: str) -> tuple[str, int]:
    """The name and id of an enrolled writer.

    The exact spelling comes first, since an earlier release let in names that look the same.
    """
    alike, exact = store.names_like(typed), unicodedata.normalize("NFC", typed).strip()
    same = [name for name in alike if visible_name(name) == visible_name(typed)]
    if exact in alike or len(same) == 1:
        name = exact if exact in alike else same[0]
        return name, alike[name]
    hint = f"; did you mean {' or '.join(map(repr, sorted(alike)))}?" if alike else ""
    raise NotEnrolledError(f"{typed} is not enrolled in {store.path}{hint}")


def known_or_new(store: Store, typed: str, besides: int | None = None) -> tuple[str, int | None]:
    """As `known`, with None for the id of someone new.

    Args:
        besides: a writer whose present name the new one may look like.

    Raises:
        DwidError: if the name is not a valid one, or only looks like an enrolled one.
    """
    check_name(typed)
    name = visible_name(typed)
    if not (alike := [own for own, id_ in store.names_like(name).items() if id_ != besides]):
        return name, None
    try:
        return known(store, typed)
    except NotEnrolledError:
        raise DwidError(
            f"is {name!r} the same person as {min(alike)!r}? If so, use that spelling; "
            "if not, add something that tells the names apart"
        ) from None


def known_or_added(store: Store, typed: str) -> tuple[str, int]:
    """As `known_or_new`, but someone new is added."""
    name, writer = known_or_new(store, typed)
    return name, store.add_writer(name) if writer is None else writer
