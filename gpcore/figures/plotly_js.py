"""Where plotly's script is, found without importing plotly, which is slow."""

from importlib.util import find_spec
from pathlib import Path

_PLOTLY = Path(str(getattr(find_spec("plotly"), "origin", ""))).parent
PLOTLY_JS = _PLOTLY / "package_data" / "plotly.min.js"
