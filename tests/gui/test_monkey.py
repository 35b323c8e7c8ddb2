from tests.gui.monkey import run_monkey


def test_random_input_breaks_nothing(launch, tmp_path):
    """The run itself asserts: no crash, no logged exception, saves reload, and undo leads back."""
    done, _ = run_monkey(launch, tmp_path, steps=160, seed=7)
    assert done["drag"] > 20
