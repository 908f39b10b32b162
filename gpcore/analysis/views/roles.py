"""What is fitted, in one line."""

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.wording import listed

_MOST_NAMED = 4


def roles_line(encoding: Encoding) -> str:
    """Such as "weight against Time, by Diet; each Chick is a subject"."""
    roles, words = encoding.dataset.roles, encoding.dataset.words
    numbers, groups = ([roles.x[i] for i in each] for each in (encoding.numeric, encoding.groups))
    text = f"{roles.y} = {words[1]}" if words else str(roles.y)
    if roles.size is not None:
        text += f" {'out of' if roles.exposure is None else 'per'} {roles.size}"
    if numbers:
        text += f" against {listed(numbers, _MOST_NAMED)}" + "," * bool(groups)
    if groups:
        text += f" by {listed(groups, _MOST_NAMED)}"
    is_so_named = str(roles.subject).lower() == "subject"
    clauses = {
        "repeated for each {}" if is_so_named else "each {} is a subject": roles.subject,
        "error bars in {}": roles.y_error,
        "limits marked in {}": roles.censored,
        "known to be {}": roles.monotone,
    }
    return "; ".join([text, *(form.format(n) for form, n in clauses.items() if n is not None)])
