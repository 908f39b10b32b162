"""Streamlit holds on to no table. It takes private parts of it to see to that, which may change."""

import gc
import weakref


def test_earlier_tables_are_freed_and_the_last_goes_with_its_session(open_app):
    app, tables = open_app(), []
    for number in range(3):
        app.upload(b"x%d,y\n1,2.5\n2,5.5\n3,4.5\n4,%d.5\n" % (number, number))
        tables.append(weakref.ref(app.workspace.table.frame))
    gc.collect()
    assert [each() is not None for each in tables] == [False, False, True]
    app.test.session_state["tab"].empty()
    gc.collect()
    assert tables[-1]() is None
