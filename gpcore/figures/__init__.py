"""Plotly figures as pure functions. They are plain dictionaries, which are quick to build."""
