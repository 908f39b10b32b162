import numpy as np
import pytest

LINE = b"x,y\n" + b"".join(b"%d,%.1f\n" % (i, 2 * i + i % 3) for i in range(20))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (bytes(range(256)) * 20, "binary"),
        (b"a,b\nred,cat\nblue,dog\ngreen,fish\n", "No column holds numbers"),
        (b"x,y\n1,0.1\n2,0.1\n3,0.1\n", "“y” does not vary"),
        (b"x,y\n1,2\n", "one row"),
        (b"x,y\n1,2.5\n2,inf\n3,1.5\n4,7\n", "infinite"),
    ],
)
def test_a_bad_file_is_named_and_the_work_stays(open_app, content, cause):
    app = open_app()
    app.press("Fit")
    fit = app.workspace.fit
    app.upload(content)
    assert cause in app.errors[0]
    assert app.workspace.fit is fit


def test_a_rejected_file_can_be_read_differently(open_app):
    app = open_app()
    app.upload(LINE)
    app.workspace.view["open.Read it differently"] = True
    app.go("data")
    app.choose("Separator", ";")
    assert app.library.rejected
    app.choose("Separator", ",")
    assert not app.library.rejected
    assert not app.errors


def test_uploads_that_differ_in_one_cell_share_nothing(open_app):
    rows = [b"%d,%.3f\n" % (i % 50, np.sin(i % 50 / 8) + i % 7 / 10) for i in range(120_000)]
    app, scores = open_app(), []
    for cell in b"9,0.9\n", b"9,1.9\n":
        app.upload(b"x,y\n" + b"".join([*rows[:77_777], cell, *rows[77_777:]]))
        scores.append(app.test.metric[0].value)
    assert scores[0] != scores[1]


def test_an_ambiguous_date_is_shown_on_every_page_and_flips_in_one_click(open_app):
    app = open_app()
    app.upload(b"d,y\n01/02/2024,1.5\n03/04/2024,2.5\n05/04/2024,2\n07/08/2024,4.5\n09/11/2024,3\n")
    (doubt,) = (each for each in app.workspace.table.assumptions if each.ambiguous)
    first = app.workspace.table.frame["d"][0]
    assert app.test.warning
    app.press(doubt.alternative_label)
    flipped = app.workspace.table.frame["d"][0]
    assert (flipped.day, flipped.month) == (first.month, first.day)


def test_a_repair_shows_its_gain_and_can_be_undone(open_app):
    app = open_app()
    before = app.workspace.fit
    app.go("checks")
    app.press("Let the noise vary")
    assert app.workspace.fit.encoding.noise_profile
    assert any("log density went from" in each.value for each in app.test.markdown)
    app.press("Undo")
    assert app.workspace.fit.to_record() == before.to_record()


def test_a_damaged_link_opens_the_example_and_says_so(open_app):
    app = open_app(data="nile", view="eJzLSM3JyVcozy_KSQEAGgsEXQ==")
    assert app.workspace.key == "nile"
    assert "link is incomplete" in app.errors[0]


def test_one_column_is_fitted_against_its_row_numbers(open_app):
    app = open_app()
    app.upload(b"y\n1\n5\n3\n4\n")
    assert app.workspace.fit.dataset.frame.to_dict("list") == {
        "row": [1, 2, 3, 4],
        "y": [1, 5, 3, 4],
    }


def test_a_doubt_interrupts_only_while_its_column_is_in_use(open_app):
    app = open_app()
    rows = (b"%d,%d,%d\n" % (2 * i, i % 7 if i % 9 else -999, i * i % 11) for i in range(20))
    app.upload(b"x,coded,y\n" + b"".join(rows))
    assert app.workspace.recipe.roles.y == "y" and not app.test.warning
    app.choose("Target (y)", "coded")
    assert "-999" in app.test.warning[0].value.replace("\\", "")
