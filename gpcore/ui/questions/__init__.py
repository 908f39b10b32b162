"""The questions of the Predict page. Each is a `Question` in a file here, and a line below."""

from gpcore.ui.questions import along, area, calibrate, change, compare, tables

QUESTIONS = (
    area.AREA,
    compare.DIFFERENCE,
    tables.PAIRS,
    tables.EFFECTS,
    change.CHANGE,
    *along.ALONG_ONE,
    calibrate.CALIBRATE,
    *along.OVER_ALL,
)
