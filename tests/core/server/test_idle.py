from threading import Event

from core.server import idle


def test_guesses_wait_for_the_page_and_survive_a_failure():
    done, seen = Event(), []
    with idle.drawing_a_page():
        idle.guess([lambda: seen.append("replaced")])
        idle.guess([lambda: 1 / 0, lambda: seen.append("guess"), done.set])
        seen.append("page")
    assert done.wait(60)
    assert seen == ["page", "guess"]
