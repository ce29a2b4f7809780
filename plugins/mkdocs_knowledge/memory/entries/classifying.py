"""Tells an entry's type, layer and tags by rules. The same submission always gives the same."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from mkdocs_knowledge.memory.entries import languages
from mkdocs_knowledge.memory.entries.keywords import keywords
from mkdocs_knowledge.memory.entries.reading import Content
from mkdocs_knowledge.text.tokens import parts, words

_BY_NAME = {
    "template": "template templates tmpl",
    "test": "test tests",
    "prompt": "prompt prompts",
    "trace": "trace traces",
    "log": "log logs",
    "plan": "plan roadmap backlog",
    "architecture": "architecture adr design",
    "api-contract": "openapi swagger asyncapi",
}
_OF_CODE = ("template", "test")  # `log.py` is no log, and `plan.py` no plan.
_IN_A_LAYER = ("code", "template", "script", "api-contract")
_BY_LANGUAGE = {
    languages.GHERKIN: "test",
    languages.JSON_LINES: "log",
    **dict.fromkeys(("HTTP", "Protocol Buffer", "GraphQL"), "api-contract"),
    **dict.fromkeys((languages.JSON, languages.YAML, "TOML", "INI", "XML"), "configuration"),
    **dict.fromkeys(("Bash", "PowerShell", "Batchfile", "SQL"), "script"),
    **dict.fromkeys((languages.MARKDOWN, languages.TEXT, "PDF", "DOCX"), "documentation"),
}
# What the text of a file may show it to be instead of what its language suggests.
_BY_TEXT = {
    ("configuration", "api-contract"): r"""^[\s{]{0,9}["']?(?:openapi|swagger|asyncapi)["']?:""",
    ("log", "prompt"): r'"(?:prompt|completion)" ?:',
    ("code", "test"): r"^[ \t]{0,9}(?:def test_|\[(?:Fact|Test|Theory)\b|@Test\b|func Test)",
    ("documentation", "architecture"): r"(?i)^#+ (?:consequences|architecture|components)\b",
    ("documentation", "plan"): r"(?i)^#+ (?:milestones|plan|user stories)\b",
}
TYPES = tuple(dict.fromkeys([*_BY_NAME, *_BY_LANGUAGE.values(), "code"]))

_LAYERS = {
    "DomainLayer": "domain aggregate entity invariant",
    "ApplicationLayer": "application service handler command usecase workflow",
    "InfrastructureLayer": "infrastructure repository database sql queue cache docker deployment",
    "ApiLayer": "api controller endpoint route http openapi",
}
LAYERS = tuple(_LAYERS)

_CUES_READ = 6_000
_JSON_KEY = re.compile(r'"\w+" ?:')


@dataclass(frozen=True, slots=True)
class Classification:
    type: str
    layer: str
    tags: tuple[str, ...]
    """The best first, and as many as there are."""
    description: str = ""


def classify(name: str, title: str, content: Content) -> Classification:
    language, start = content.stated.language, content.text[:_CUES_READ]
    kind = _type(name, language, start)
    # Every line of a log repeats its keys, and a file's suffix is no subject.
    text = _JSON_KEY.sub(" ", content.text) if language == languages.JSON_LINES else content.text
    subject = title.partition(".")[0] if name.endswith(title) else title
    layer = _best(_LAYERS, _words(f"{name} {start}")) if kind in _IN_A_LAYER else ""
    return Classification(
        kind, layer or kind.title().replace("-", ""), tuple(keywords(subject, text))
    )


def _type(name: str, language: str, start: str) -> str:
    usual = _BY_LANGUAGE.get(language, "code")
    named = _best(_BY_NAME, _words(name))
    if named and language != languages.GHERKIN and (usual != "code" or named in _OF_CODE):
        return named
    shown = (pair for pair, cue in _BY_TEXT.items() if re.search(cue, start, re.MULTILINE))
    return next((kind for origin, kind in shown if origin == usual), usual)


def _best(cues: Mapping[str, str], found: list[str]) -> str:
    scores = {name: sum(map(found.count, each.split())) for name, each in cues.items()}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ""


def _words(text: str) -> list[str]:
    return [part.lower() for word in words(text) for part in parts(word) or [word]]
