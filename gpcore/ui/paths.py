"""Where the dashboard's files are."""

import hashlib
from importlib.metadata import version
from pathlib import Path

UI = Path(__file__).parent
# A wheel carries app.py, pages/ and data/ inside the package; a clone has them at its top.
SITE = UI / "site" if (UI / "site").is_dir() else UI.parents[1]


WEB = UI / "web"

# The scripts' address changes with their content, so that no browser keeps an outdated one.
_content = version("plotly").encode() + b"".join(p.read_bytes() for p in sorted(WEB.iterdir()))
ASSETS = f"gpcore-{hashlib.sha256(_content).hexdigest()[:10]}"
