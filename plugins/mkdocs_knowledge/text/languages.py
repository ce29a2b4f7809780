"""Reads language tags, and recognises the language of a text by its commonest words."""

import re
from collections import Counter
from collections.abc import Iterable

from mkdocs_knowledge.text.tokens import is_unspaced, words

_TAG = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{2,8})*", re.IGNORECASE)
_COMMON_WORDS = {
    "en": "the and of to is in that for with it this are you on a as be at or not",
    "ar": "في من على إلى أن هذا هذه التي الذي عن مع كان لا ما",
    "bg": "и в не на да се за от е са това като че със ще",
    "ca": "i el la els les amb per que és una un del de no als més",
    "cs": "a je se na že v s pro jsou ale jako nebo to není který také",
    "da": "og at det er en til af på med ikke som for jeg har hvad efter",
    "de": "der die das und ist nicht mit ein eine für den von zu auf im ich sind wird in dem",
    "el": "και το να η της την του με για είναι ο τα στο δεν",
    "es": "el la los las de que y en es una un por con para del se no al",
    "fa": "و در به از که این را با است برای آن یک",
    "fi": "ja on ei että se oli ovat mutta kun myös tai joka kanssa tämä",
    "fr": "le la les de des et est une un dans pour que qui pas du sur avec en au à",
    "he": "של את על לא עם זה הוא היא כי גם או אם",
    "hi": "है के में की और का को से हैं यह पर एक",
    "hr": "i je u se na za da su od ili koji nije kao što",
    "hu": "a az és hogy nem egy is van meg de vagy csak már ez",
    "id": "yang dan di untuk dengan ini itu dari tidak adalah ke pada akan",
    "it": "il la di che e è per una un non con del della sono gli le in nel",
    "ja": "の は を に が で と す る た い し て",
    "ko": "이 는 을 를 다 에 의 가 은 하",
    "nb": "og å det er en til av på med ikke som for jeg har hva etter",
    "nl": "de het een en van is dat niet op voor met zijn te ik in wordt",
    "pl": "i w nie na się z jest że do to jak dla są oraz",
    "pt": "o a os as de que e não uma um para com do da em é no na",
    "ro": "și în de la este cu pe nu care pentru un o din să sunt",
    "ru": "и в не на что с это как по для из он я но к был или",
    "sk": "a je sa na že v s pre sú ale ako alebo to nie ktorý aj",
    "sv": "och att det är en som på för med inte av till jag har ett",
    "tr": "ve bir bu için ile de da çok olarak daha gibi değil ama olan",
    "uk": "і в не на що з це як та для до є у від але або",
    "vi": "và của là có không được các một trong cho với những này",
    "zh": "的 是 在 了 和 有 不 这 這 我 你 个 個",
}
_MIN_DISTINCT_WORDS = 3
_MIN_SHARE = 0.05
_MIN_LEAD_OVER_ENGLISH = 2


def language_tag(value: object) -> str:
    """Return a property's value as a tag such as `pt-BR`, or "" if it is none."""
    # YAML reads Norwegian's `no` as false.
    text = "no" if value is False else value.strip() if isinstance(value, str) else ""
    return tag if _TAG.fullmatch(tag := text.replace("_", "-")) else ""


def detect_language(texts: Iterable[str]) -> str:
    """Return the language that the texts are plainly in. In doubt, that is English."""
    counts: Counter[str] = Counter()
    for word in words(" ".join(texts).lower()):
        counts.update(word if is_unspaced(word) else [word])
    found = {
        language: [counts[word] for word in common.split() if word in counts]
        for language, common in _COMMON_WORDS.items()
    }
    best = max(found, key=lambda language: sum(found[language]))
    least = max(_MIN_LEAD_OVER_ENGLISH * sum(found["en"]), _MIN_SHARE * counts.total())
    is_plain = sum(found[best]) >= least
    return best if is_plain and len(found[best]) >= _MIN_DISTINCT_WORDS else "en"
