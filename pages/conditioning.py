"""How does an observation change a belief?"""

from gpcore.ui import widgets
from gpcore.ui.sections.one_from_another import one_from_another
from gpcore.ui.sections.sketch_pad import sketch_pad

widgets.heading(
    "Conditioning",
    "How an observation changes a belief: first for one value, then for a whole curve.",
)
widgets.tabs(
    "learn.conditioning", {"One value from another": one_from_another, "Sketch pad": sketch_pad}
)
