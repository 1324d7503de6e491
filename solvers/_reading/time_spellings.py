"""The ways in which dates and times are written, and the names of their columns."""

import re
from collections.abc import Sequence

import numpy as np

from .._core import words

_DAY, _MONTH, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[0-2])", r"(?:1[6-9]|2[01])\d\d"
_NAMED_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_NTH_DAY = rf"{_DAY}(?:st|nd|rd|th|\.)?"
_CLOCK = r"(?:[01]?\d|2[0-4]):[0-5]\d(?::[0-6]\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?"
_ZONE = r"(?: ?(?:[a-z]{1,4})?(?:[-+]\d\d?(?::?\d\d)?)?)"
_DATES = (
    rf"{_YEAR}(?:[-/.]|年|년) ?{_MONTH}(?:[-/.]|月|월) ?{_DAY}[日일.]?",
    rf"{_DAY}[-/]{_DAY}[-/](?:{_YEAR}|\d\d)",
    rf"{_DAY}\. ?{_MONTH}\. ?{_YEAR}|[0-3]\d\.[01]\d\.\d\d",  # 1.2.10 is a version
    rf"{_NTH_DAY}[-/ ]?{_NAMED_MONTH},?[-/ ]?(?:{_YEAR}|\d\d)",
    rf"{_NAMED_MONTH}[-/ ]+{_NTH_DAY},?[-/ ](?:{_CLOCK}{_ZONE} )?{_YEAR}",
    rf"{_YEAR}[-/ ]{_NAMED_MONTH}[-/ ]{_DAY}",
    rf"{_YEAR}[01]\d[0-3]\d(?:[t_ ]\d{{4,6}}z?|(?= ))",
)
_PERIODS = (
    rf"{_YEAR}(?:[-/m]{_MONTH}|年{_MONTH}月|[- ]?q[1-4]|-?w[0-5]\d|[- ]{_NAMED_MONTH})",
    rf"(?:{_MONTH}[-/]|q[1-4][- ]|{_NAMED_MONTH}[- ]){_YEAR}|{_NAMED_MONTH}-\d\d",
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_TIME = re.compile(
    rf"{_WEEKDAY}(?:{'|'.join(_DATES)})(?:(?:,? +(?:at )?|[t:_]){_CLOCK}{_ZONE})?"
    rf"|{'|'.join(_PERIODS)}|{_CLOCK}",
    re.IGNORECASE,
)
is_clock = re.compile(_CLOCK, re.IGNORECASE).fullmatch

_LETTERS = re.compile(r"[^\W\d_]+")
_OTHER_MONTHS = {
    "jan": "januar janvier janv enero ene gennaio gen janeiro januari",
    "feb": "februar février févr febrero febbraio fevereiro fev februari",
    "mar": "märz mär mrz mars marzo março maart mrt",
    "apr": "avril avr abril abr aprile",
    "may": "mai mayo maggio mag maio mei",
    "jun": "juni juin junio giugno giu junho",
    "jul": "juli juillet juil julio luglio lug julho",
    "aug": "août agosto ago augustus",
    "sep": "septembre septiembre settembre set setembro",
    "oct": "oktober okt octobre octubre ottobre ott outubro out",
    "nov": "novembre noviembre novembro",
    "dec": "dezember dez décembre déc diciembre dic dicembre dezembro",
}
_ENGLISH_MONTH = {name: month for month, names in _OTHER_MONTHS.items() for name in names.split()}

PARTS = ("year", "month", "day", "hour", "minute", "second")
_PART_WORDS = {
    **dict.fromkeys(("year", "yr", "yyyy", "jahr", "année", "año", "ano"), "year"),
    **dict.fromkeys(("month", "mo", "mon", "mnth", "mm", "monat", "mois", "mes"), "month"),
    **dict.fromkeys(("day", "dy", "dd", "tag", "jour", "día", "dia"), "day"),
    **dict.fromkeys(("hour", "hr", "hh", "stunde", "heure", "hora"), "hour"),
    **{"minute": "minute", "min": "minute", "second": "second", "sec": "second"},
}
_DATE_WORDS = {"date", "datetime", "timestamp", "datum", "fecha", "yyyymmdd", "yyyymm", "unixtime"}
_TIME_WORDS = {
    "time",
    "ts",
    "dt",
    "epoch",
    "unix",
    "utc",
    "at",
    "created",
    "updated",
    "day",
    "month",
    "period",
}
_SAMPLED = 200
_TICKS_A_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
_EPOCH_SECONDS = (3e8, 4.2e9)  # 1979 to 2103
_SPREADSHEET_DAYS = (20_000, 70_000)  # 1954 to 2091
_DIGIT_FORMATS = {6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_DIGITS = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])((0[1-9]|[12]\d|3[01])(([01]\d|2[0-3])([0-5]\d){0,2})?)?")


def is_time(text: str) -> bool:
    return bool(_TIME.fullmatch(text) or _TIME.fullmatch(in_english(text)))


def in_english(text: str) -> str:
    """With the month's English name, for the languages of western Europe."""
    return _LETTERS.sub(lambda word: _ENGLISH_MONTH.get(word[0].lower(), word[0]), text.replace(" de ", " "))


def holds_times(cells: Sequence[str | None] | np.ndarray) -> bool:
    """Whether most cells that are not blank are dates or times."""
    sample = [cell for cell in cells[:: len(cells) // _SAMPLED + 1] if cell]
    return sum(map(is_time, sample)) > 0.6 * len(sample)


def time_part(name: str) -> str | None:
    """One of ``PARTS``, if a column is called so."""
    own = words(name)
    return _PART_WORDS.get(own[0]) if len(own) == 1 else None


def names_date(name: str) -> bool:
    """For "date" and "order_timestamp", but not "days to date" or "up_to_date"."""
    own = words(name)
    return bool(own) and (own[-1] in _DATE_WORDS or own[0] in _DATE_WORDS) and len(own) <= 2


def hints_at_time(name: str) -> bool:
    return not (_DATE_WORDS | _TIME_WORDS).isdisjoint(words(name))


def number_spelling(numbers: np.ndarray, name: str) -> str | None:
    """How numbers stand for moments: a format of digits, "days" of a spreadsheet, or a unit since 1970."""
    known = numbers[:: len(numbers) // _SAMPLED + 1]
    known = known[np.isfinite(known) & (known > 0)]
    if not len(known):
        return None
    digits = [f"{value:.15g}" for value in known.tolist()]
    if sum(bool(_DIGITS.fullmatch(text)) for text in digits) > 0.9 * len(digits):
        return _DIGIT_FORMATS.get(len(digits[len(digits) // 2]))
    low, high = np.quantile(known, [0.05, 0.95])
    if names_date(name) and _SPREADSHEET_DAYS[0] < low <= high < _SPREADSHEET_DAYS[1]:
        return "days"
    for unit, ticks in _TICKS_A_SECOND.items():
        if _EPOCH_SECONDS[0] < low / ticks <= high / ticks < _EPOCH_SECONDS[1]:
            return unit
    return None


def are_years(numbers: np.ndarray) -> bool:
    known = numbers[np.isfinite(numbers)]
    return len(known) > 0 and bool(np.all((known >= 1800) & (known < 2200) & (known == np.rint(known))))
