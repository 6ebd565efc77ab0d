import pytest

from dwid_tf import Gallery


@pytest.fixture
def gallery(tmp_path, write):
    """Hands 0 and 1 as "a" and "b", with two pages each."""
    gallery = Gallery(tmp_path / "people.db")
    for hand, name in enumerate("ab"):
        gallery.enroll(name, [write(hand, 0), write(hand, 1)])
    return gallery
