from spritewright.core.editing.history import History


def states(history):
    found = []
    for position in range(len(history.labels)):
        history.go_to(position)
        found.append(history.current)
    return found


def test_an_edit_after_undo_replaces_what_could_be_redone_unless_it_changes_nothing():
    history = History(0)
    history.push("one", 1)
    history.push("two", 2)
    history.go_to(1)
    history.push("nothing", 1)
    assert history.can_redo
    history.push("three", 3)
    assert (history.labels, states(history)) == (["Open", "one", "three"], [0, 1, 3])


def test_a_series_is_one_step_and_none_if_it_ends_where_it_began():
    history = History(0)
    for value in (1, 2):
        history.push("nudge", value, "series")
    history.end_series()
    for value in (3, 4, 2):
        history.push("nudge", value, "series")
    assert states(history) == [0, 2]


def test_the_oldest_steps_go_first():
    history = History(0, most_steps=2)
    for value in range(1, 5):
        history.push("count", value)
    assert (history.current, states(history)) == (4, [2, 3, 4])
