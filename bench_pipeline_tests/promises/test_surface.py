from scripts.surface import promised, surface


def test_all_that_was_released_is_still_there():
    assert sorted(promised() - surface()) == [], "keep these working; never take them off the list"


def test_all_that_is_public_is_on_the_list():
    assert sorted(surface() - promised()) == [], "if these are meant to be public, run `make docs`"
