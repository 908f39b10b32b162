"""The dashboard's shell, state and widgets: the only streamlit besides pages/."""
