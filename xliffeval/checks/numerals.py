"""Finds the numbers in a text, each with all that it may stand for."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from xliffeval.checks import locales

_GROUPS = r"(?!0)\d{1,3}(?P<gap>[ '’])\d{3}(?!\d)(?:(?P=gap)\d{3}(?!\d))*(?:[.,]\d+)?"
_PATTERN = r"""
    (?P<date>(?!\d\.\d\d?\.\d\d\b|\d\d\.\d\.\d\d\b)  # a version
        \d\d?(?P<cut>\.\ ?|[/-])\d\d?(?:(?P=cut)|\.\ ?)(?:\d{4}|\d\d)(?![.,]?\d)
        |\d{4}(?P<dash>\.\ ?|[/-])\d\d?(?P=dash)\d\d?(?!\d))
    |(?P<hour>[012]?\d)(?:(?:[:.](?P<minute>[0-5]\d))?\ ?(?P<half>[ap])\.?\ ?m\b
        |(?::|\ ?h\ ?)(?P<minutes>[0-5]\d)(?!\d))
    |(?P<minus>(?<![^\s(\[\0=:])(?<!\d\ )[-−–])?(?P<digits>%s\d+(?:[.,]\d+)*)
"""
_NUMBER = {
    grouped: re.compile(_PATTERN % (f"{_GROUPS}|" if grouped else ""), re.VERBOSE | re.IGNORECASE)
    for grouped in (True, False)
}
_THOUSANDS = re.compile(
    r"(?!0)\d{1,3}(?P<sign>[.,])\d{3}(?:(?P=sign)\d{3})*(?:(?!(?P=sign))[.,]\d+)?"
)
_TIME = re.compile(r"([012]?\d)\.([0-5]\d)")
_NEXT_WORD = re.compile(r"[ -]?(° ?F|[^\W\d_]+)")
_RANGE_END = re.compile(r" ?(?:[-–]|[^\W\d]{1,3}) ?\d[\d.,]*")
_FOREIGN_DIGIT = re.compile(r"[^\D0-9]")
_SIGNS = str.maketrans("٫٬⁄", ".,/")
_LONGEST = 30
_METRIC = {
    **dict.fromkeys(("mi", "mile", "miles", "mph"), (1.609344,)),
    **dict.fromkeys(("yard", "yards", "yd"), (0.9144,)),
    **dict.fromkeys(("foot", "feet", "ft"), (0.3048, 30.48)),
    **dict.fromkeys(("inch", "inches"), (2.54, 25.4)),
    **dict.fromkeys(("pound", "pounds", "lb", "lbs"), (0.45359, 453.59)),
    **dict.fromkeys(("ounce", "ounces", "oz"), (28.35, 29.57)),
    **dict.fromkeys(("gallon", "gallons"), (3.785, 4.546)),
    **dict.fromkeys(("acre", "acres"), (0.40469,)),
}


@dataclass
class Numeral:
    written: str
    value: str
    """In one spelling, so that 1,000.5 equals 1 000,5."""
    readings: set[str] = field(default_factory=set)
    """Its value, and what else it may stand for: 18:00 for 6 p.m., 60 for the 1960s."""
    metric: list[float] = field(default_factory=list)
    """What a measure in feet or pounds comes to."""
    before: str = ""
    is_month: bool = False

    def __post_init__(self) -> None:
        self.readings.add(self.value)

    @property
    def follows(self) -> str:
        """The word before it."""
        return "".join(re.findall(r"\w+", self.before)[-1:]).casefold()


def numerals(text: str, language: str | None, spaces_group: bool = True) -> Iterator[Numeral]:
    """With `spaces_group`, `5 100` is one number."""
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text))
    text = _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), text.translate(_SIGNS))
    for found in _NUMBER[spaces_group].finditer(text):
        if found["date"]:
            yield from _date(found[0])
        elif found["hour"]:
            yield _time(found)
        else:
            numeral = _amount(found, text, language)
            numeral.before = text[max(found.start() - 20, 0) : found.start()]
            yield numeral


def _date(written: str) -> Iterator[Numeral]:
    for place, part in enumerate(re.findall(r"\d+", written)):
        year = {part[2:]} if len(part) == 4 else set()
        is_month = place < 2 and 1 <= int(part) <= 12
        yield Numeral(part, str(int(part)), year, is_month=is_month)


def _time(found: re.Match[str]) -> Numeral:
    hour, minute = int(found["hour"]), found["minute"] or found["minutes"] or "00"
    hours = [hour]
    if half := found["half"]:
        hours.insert(0, hour % 12 + (12 if half in "pP" else 0))
    readings = {f"{hour}:{minute}" for hour in hours}
    if minute == "00":
        readings.update(map(str, hours))
    return Numeral(found[0], f"{hours[0]}:{minute}", readings)


def _amount(found: re.Match[str], text: str, language: str | None) -> Numeral:
    digits = re.sub(r"[ '’]", "", found["digits"])
    values = [digits.replace(",", ".")]
    if grouped := _THOUSANDS.fullmatch(digits):
        whole, decimal = digits.replace(grouped["sign"], ""), locales.decimal_sign(language)
        if len(re.findall("[.,]", digits)) > 1:
            values = [whole.replace(",", ".")]
        elif decimal != grouped["sign"]:
            values = [whole] if decimal else [whole, *values]
    sign = "-" if found["minus"] else ""
    values = [sign + re.sub(r"^0+(?=\d)|(?<=\d)\.0+$", "", value) for value in values]
    numeral = Numeral(found[0][:_LONGEST], values[0], set(values))
    if time := _TIME.fullmatch(digits):
        numeral.readings.add(f"{int(time[1])}:{time[2]}")
    # In "2 to 3 million", the word goes with both.
    rest = _RANGE_END.match(text, found.end()) or found
    for end in {found.end(), rest.end()}:
        after = _NEXT_WORD.match(text, end)
        if after and values[0].count(".") < 2 and len(digits) < _LONGEST:
            _read_with(numeral, after[1].casefold(), language)
    return numeral


def _read_with(numeral: Numeral, word: str, language: str | None) -> None:
    """Adds what the word after a number makes of it."""
    amount = Decimal(numeral.value)
    numeral.is_month |= word[0] in "月월" and numeral.value in map(str, range(1, 13))
    values = [Decimal(value) for value in numeral.readings if ":" not in value]
    for scale in locales.scales(word, language):
        numeral.readings.update(f"{(value * scale).normalize():f}" for value in values)
    if word in ("s", "er", "ern") and re.fullmatch(r"(18|19|20)\d0", numeral.value):
        numeral.readings.add(numeral.value[2:])
    numeral.metric += [float(amount) * factor for factor in _METRIC.get(word, ())]
    if word.startswith("°"):
        numeral.metric += [(float(amount) - 32) / 1.8]
