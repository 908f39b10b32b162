"""What the name of a column suggests. A name is never enough: its values must agree."""

import re

_TIME = (
    "time|date|day|week|month|quarter|year|yr|hour|hr|minute|second|"
    "age|visit|period|wave|occasion|session"
)
_UNIT = (
    "subject|subj|patient|participant|person|individual|animal|specimen|batch|lot|run|site|"
    "station|plot|device|unit|replicate|rep"
)
_TREATMENT = "treatment|treat|trt|arm|group|grp|condition"
_CATEGORY = f"{_TREATMENT}|class|type|kind|category|code|sex|gender|species|variety|region|method"
_AMOUNT = "dose|conc|concentration|temp|temperature|depth|size|count|score|level|n|num|x|y"


def _words(name: object) -> str:
    """In lower case and parted by spaces: "PatientID (new)" gives "patient id new"."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return " ".join(re.findall(r"[^\W_]+", parted.lower()))


def _is(pattern: str, name: object) -> bool:
    return bool(re.fullmatch(pattern, _words(name)))


def is_label(name: object) -> bool:
    return bool(re.fullmatch(r"(?i)row[._ ]?(names?|number)|(.*[._ ])?id|unnamed: 0", str(name)))


def is_error(name: object) -> bool:
    pattern = r"(?i)(?<![a-z])err|error|err$|sigma|uncert|±|(\b|_)(sd|std|se|sem)(\b|_)"
    return bool(re.search(pattern, str(name)))


def is_time(name: object) -> bool:
    return _is(rf"t|(.* )?({_TIME})s?( .*)?", name)


def is_unit(name: object) -> bool:
    """Whether it names something that may have given several readings."""
    return _is(rf"(.* )?id|({_UNIT}) ?(id|no|nr|num|number|code|name)?", name)


def is_treatment(name: object) -> bool:
    return _is(rf"(.* )?({_TREATMENT})", name)


def is_category(name: object) -> bool:
    return _is(rf"(.* )?({_CATEGORY})", name)


def is_amount(name: object) -> bool:
    """Whether its numbers have an order and a distance, even if they are 1, 2 and 3."""
    return is_time(name) or _is(rf"(.* )?({_AMOUNT})( .*)?", name)


def is_remark(name: object) -> bool:
    return _is(r"(.* )?(flag|qc|note|comment|remark)s?( .*)?", name)


def is_response(name: object) -> bool:
    return _is("y|response|resp|outcome|target", name)


def is_eastward(name: object) -> bool:
    return _is(r"(decimal |gps )?(lon|long|lng|longitude|easting)( deg| m| km)?|utm ?[xe]", name)


def is_northward(name: object) -> bool:
    return _is(r"(decimal |gps )?(lat|latitude|northing)( deg| m| km)?|utm ?[yn]", name)


def is_axis(letter: str, name: object) -> bool:
    """Whether it is the bare letter, perhaps with a unit of length."""
    return _is(rf"{letter}( ?coord| ?pos| [mck]?m)?", name)
