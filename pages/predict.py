"""What happens at new inputs, and what should I measure next?"""

import streamlit as st

from gpcore.ui import widgets
from gpcore.ui.sections.ask import ask
from gpcore.ui.sections.measure_next import measure_next
from gpcore.ui.sections.other_files import other_files
from gpcore.ui.sections.predictions import predictions
from gpcore.ui.sections.take_away import take_away

with st.container(horizontal=True, vertical_alignment="bottom"):
    with st.container():
        widgets.heading("Predict", "Numbers with their intervals, to take into a report.")
    percent = float(widgets.stored_number("open.level", 95.0, 1.0, 99.99))
    st.number_input(
        "Interval level (%)",
        1.0,
        99.99,
        step=1.0,
        format="%g",
        width=160,
        **widgets.setting("open.level", percent, is_typed=True),
    )

widgets.tabs(
    "open.predict",
    {
        "Predictions": lambda: predictions(percent / 100),
        "Ask": lambda: ask(percent / 100),
        "Measure next": lambda: measure_next(percent / 100),
        "Take it away": take_away,
        "Apply to other files": other_files,
    },
)
