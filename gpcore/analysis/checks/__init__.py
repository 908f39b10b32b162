"""Can the fit be trusted, and what would mend it?"""

from gpcore.analysis.checks.findings import Finding
from gpcore.analysis.checks.summary import Checks, check

__all__ = ["Checks", "Finding", "check"]
