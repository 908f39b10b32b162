"""Questions about the curve, each answered with an interval from joint draws of it.

`along` names the input that varies, `between` is its range (by default the data's), and `at`
holds the other inputs (by default at their medians).
"""

from gpcore.analysis.answers.questions.answer import Answer, Estimate, LineAnswer
from gpcore.analysis.answers.questions.averages import Average, average
from gpcore.analysis.answers.questions.peaks import OverallPeak, Peak, overall_peak, peak
from gpcore.analysis.answers.questions.slopes import Slope, slope
from gpcore.analysis.answers.questions.thresholds import Threshold, threshold

__all__ = [
    "Answer",
    "Average",
    "Estimate",
    "LineAnswer",
    "OverallPeak",
    "Peak",
    "Slope",
    "Threshold",
    "average",
    "overall_peak",
    "peak",
    "slope",
    "threshold",
]
