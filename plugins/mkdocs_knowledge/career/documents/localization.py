"""Headings, dates and levels in a CV's language."""

from datetime import date
from functools import cache

from babel.dates import format_date

from mkdocs_knowledge.career.entities.reader import LOCALES
from mkdocs_knowledge.career.models import Proficiency
from mkdocs_knowledge.text.i18n import languages, translations

_FLUENCIES = ("native", "fluent", "good", "basic", "conversational")


@cache
def all_labels() -> dict[str, dict[str, str]]:
    """Return the words of a CV, by language."""
    return {code: translations(LOCALES, code, "cv") for code in languages(LOCALES)}


class CvLocale:
    """Formats dates and levels in one language."""

    def __init__(self, language: str, today: date) -> None:
        self.language, self.labels, self._today = language, all_labels()[language], today

    def month(self, day: str | None) -> str:
        """Format a date as its month and year, or as its year if that is all it has."""
        if not day or len(day) < len("2023-04"):
            return day or ""
        first = date(int(day[:4]), int(day[5:7]), 1)
        return format_date(first, self.labels["month"], self.language)

    def period(self, start: str | None, end: str | None) -> str:
        if start and not end and start > self._today.isoformat():
            return f"{self.labels['since']} {self.month(start)}"
        last = self.month(end) or (self.labels["present"] if start else "")
        return " – ".join(dict.fromkeys(filter(None, [self.month(start), last])))

    def proficiency(self, own: Proficiency) -> str:
        """Format the years if they are known, and else the level."""
        if own.years and own.years >= 1:
            number = f"{own.years:g}".replace(".", "," if self.language == "de" else ".")
            return f"{number} {self.labels['year' if own.years == 1 else 'years']}"
        return self.labels[own.level] if own.level else ""

    def fluency(self, level: str | None) -> str:
        for labels in all_labels().values():
            for key in _FLUENCIES:
                if labels[key].casefold() == (level or "").casefold():
                    return self.labels[key]
        return level or ""
