"""Questions about the curve, each answered with an interval from joint draws of it.

`along` names the input that varies, `between` is its range (by default the data's), and `at`
holds the other inputs (by default at their medians). Comparisons average over those not held.
"""

from gpcore.analysis.answers.questions.answer import Answer, Estimate, LineAnswer
from gpcore.analysis.answers.questions.areas import Area, area_above
from gpcore.analysis.answers.questions.averages import Average, average
from gpcore.analysis.answers.questions.calibration import Calibration, calibrate
from gpcore.analysis.answers.questions.changepoints import Change, Changes, changes
from gpcore.analysis.answers.questions.differences import Difference, difference
from gpcore.analysis.answers.questions.peaks import OverallPeak, Peak, overall_peak, peak
from gpcore.analysis.answers.questions.slopes import Slope, slope
from gpcore.analysis.answers.questions.tables import Effects, Pairs, effects, pairs
from gpcore.analysis.answers.questions.thresholds import Threshold, threshold

__all__ = [
    "Answer",
    "Area",
    "Average",
    "Calibration",
    "Change",
    "Changes",
    "Difference",
    "Effects",
    "Estimate",
    "LineAnswer",
    "OverallPeak",
    "Pairs",
    "Peak",
    "Slope",
    "Threshold",
    "area_above",
    "average",
    "calibrate",
    "changes",
    "difference",
    "effects",
    "overall_peak",
    "pairs",
    "peak",
    "slope",
    "threshold",
]
