"""A plain Streamlit page that draws a ready-made figure, for `benchmarks.browser` to race."""

import json
import os
from pathlib import Path

import streamlit as st

figure = json.loads(Path(os.environ["BARE_FIGURE"]).read_text())
figure["layout"]["meta"] = st.slider("Length scale", 0, 1000, 500)
st.plotly_chart(figure)
