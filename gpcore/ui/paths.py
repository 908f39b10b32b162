"""Where the dashboard's files are."""

from pathlib import Path

UI = Path(__file__).parent
# A wheel carries app.py, pages/ and data/ inside the package; a clone has them at its top.
SITE = UI / "site" if (UI / "site").is_dir() else UI.parents[1]
