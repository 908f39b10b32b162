import json
import os
import shutil
import stat
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

import gpcore as gp
from gpcore.analysis.data.filters import Filter
from gpcore.analysis.data.recipe import Recipe
from gpcore.analysis.data.source import Source
from gpcore.analysis.storage.document import MOST_STEPS, Document, Step
from gpcore.analysis.storage.store import Conflict, Store

CONTENT = b"day,site,y\n2024-01-01,a,1.5\n2024-01-02,b,NA\n2024-01-03,a,2\n2024-01-05,a,3.5\n"


def analysis(content=CONTENT):
    source = Source.read("river.csv", content, {})
    recipe = Recipe(gp.guess(source.table.frame), filters={"site": Filter("except", ("c", None))})
    fit = gp.Fit.of(source.table.frame, "day", "y", gp.GP(gp.RBF([0.7]), 0.1)).to_record()
    steps = Step("Open", recipe), Step("Fit", recipe, fit, fit)
    return Document("River", ("day", "site", "y"), steps, 1, {"draws": True}), source


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_an_analysis_comes_back_whole_and_only_to_its_owner(home):
    document, source = analysis()
    revision = Store("secret").save("key", document, source, None)
    found, table, same = Store("secret").load("key")
    assert (found, table.content, same) == (document, CONTENT, revision)
    assert table.table.frame.equals(source.table.frame) and table.table.notes == source.table.notes
    assert not Store("other").entries()
    for path in home, *home.rglob("*"):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077 and "secret" not in path.name


def test_a_table_is_stored_once_and_goes_with_its_last_analysis(home):
    store = Store("secret")
    store.save("first", *analysis(), None)
    count = len(files_in(home))
    revision = store.save("second", *analysis(), None)
    assert len(files_in(home)) == count + 1
    store.delete("first")
    assert store.load("second")[1].content == CONTENT
    store.save("second", *analysis(CONTENT.replace(b"3.5", b"4.5")), revision)
    assert not any(b"3.5" in path.read_bytes() for path in files_in(home))
    store.delete("second")
    assert not files_in(home)


def test_a_save_never_replaces_one_that_it_has_not_seen(home):
    document, source = analysis()
    first = Store("secret").save("key", document, source, None)
    Store("secret").save("key", replace(document, name="Theirs"), source, first)
    with pytest.raises(Conflict):
        Store("secret").save("key", replace(document, name="Ours"), source, first)
    assert Store("secret").entries()["key"].name == "Theirs"


def test_damage_to_one_analysis_costs_no_other(home):
    store = Store("secret")
    for key in "cut", "newer", "sound":
        store.save(key, *analysis(), None)
    cut, newer = (next(home.rglob(f"{key}.json")) for key in ("cut", "newer"))
    cut.write_bytes(cut.read_bytes()[:50])
    newer.write_text(json.dumps(json.loads(newer.read_text()) | {"version": 99}))
    for key, cause in ("cut", "damaged"), ("newer", "Upgrade"):
        with pytest.raises(gp.InputError, match=cause):
            store.load(key)
        store.delete(key)
    assert store.load("sound")[0] == analysis()[0]


def test_a_kill_while_saving_leaves_a_whole_analysis(home):
    saving = """
from dataclasses import replace
from tests.analysis.test_store import Store, analysis
(document, source), store, revision = analysis(), Store("secret"), None
for i in range(10**9):
    revision = store.save("key", replace(document, view={"i": [i] * 99_999}), source, revision)
    print(i, flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", saving], stdout=subprocess.PIPE) as process:
        first = process.stdout.readline()
        time.sleep(0.2)
        process.kill()
        done = int((first + process.stdout.read()).split()[-1])
    assert set(Store("secret").load("key")[0].view["i"]) in ({done}, {done + 1})


def test_what_an_interrupted_write_left_is_swept_once_it_is_old(home):
    (store := Store("secret")).save("key", *analysis(), None)
    old, new = (store.folder / "tables" / name for name in (".old.partial", ".new.partial"))
    old.touch(), new.touch(), os.utime(old, (0, 0))
    store.delete("key")
    assert files_in(home) == [new]


def test_history_branches_and_is_bounded():
    document = analysis()[0]
    step = replace(document.step, label="New")
    assert [each.label for each in replace(document, position=0).then(step).steps] == [
        "Open",
        "New",
    ]
    for _ in range(2 * MOST_STEPS):
        document = document.then(step)
    assert len(document.steps) == document.position + 1 == MOST_STEPS


def test_a_store_of_version_2_opens_for_good(home):
    shutil.copytree(Path(__file__).parent / "saved" / "store-2", (store := Store("secret")).folder)
    document, source, _ = store.load("key")
    step = document.step
    fit = gp.Fit.from_record(step.fit, step.recipe.dataset(source.table.frame))
    assert (document.name, source.content, len(document.steps)) == ("River", CONTENT, 2)
    assert fit.model == gp.GP(gp.RBF([0.7]), 0.1) and fit.dataset.values.tolist() == [1.5, 2, 3.5]
