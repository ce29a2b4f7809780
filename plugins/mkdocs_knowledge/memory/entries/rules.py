"""What every entry must have, and the corrections that need no person."""

from collections.abc import Iterator

from msgspec import structs

from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.memory.entries.classifying import Classification
from mkdocs_knowledge.memory.entries.facts import Facts, Fault
from mkdocs_knowledge.memory.entries.keywords import GENERIC
from mkdocs_knowledge.vault.privacy.markers import is_private_tag

FEWEST_TAGS, MOST_TAGS = 3, 10
CORE = "core"
"""The edition in a vault without contexts, unless another is named."""
ORIGIN = ("trace", "agent", "module")

_USUAL_TAGS = 6  # Leaves room for those that agents and people add.


def own_edition(home: Context) -> str:
    return home.name if home.scope.contexts else CORE


def origin_faults(facts: Facts, home: Context) -> Iterator[Fault]:
    for name in ORIGIN:
        if not getattr(facts, name):
            yield Fault("trace", f"it has no {name}", f"Give it one with `--{name}`")
    if home.scope.contexts and facts.edition != home.name:
        cause = f"its edition, {facts.edition}, is not this context"
        yield Fault("edition", cause, f"Submit it there, or write `--edition {home.name}`")


def tag_faults(facts: Facts) -> Iterator[Fault]:
    if len(facts.tags) < FEWEST_TAGS:
        yield Fault("tags", "it has no words to tag it by", "Give it tags with `--tags`")


def completed(facts: Facts, found: Classification) -> Facts:
    """What was stated comes before what was found."""
    kind = facts.type or found.type
    best = found.tags[: MOST_TAGS * 2]
    guessed = Facts(type=found.type, description=found.description, tags=best).harmless()
    spare = Facts(tags=(facts.module, kind, facts.language, facts.agent)).harmless().tags
    whole = structs.replace(
        facts.over(guessed),
        domain=_namespaced(facts.domain or facts.module, found.layer),
        tags=_tags(facts.tags, guessed.tags, spare),
    )
    return whole.harmless()


def annotated(said: Facts, facts: Facts) -> Facts:
    """A person's annotations, with what `facts` can add to make them keep the rules."""
    filled = tuple(dict.fromkeys([*said.tags, *facts.tags]))[: max(len(said.tags), FEWEST_TAGS)]
    domain = said.domain and _namespaced(said.domain, facts.domain.rpartition("::")[2])
    return structs.replace(said, tags=said.tags and filled, domain=domain)


def _namespaced(domain: str, layer: str) -> str:
    """As `Feature::Layer`."""
    names = [name.strip() for name in domain.split(":") if name.strip()] or ["General"]
    return "::".join(names if len(names) > 1 else [*names, layer])


def corrections(claimed: Facts, facts: Facts) -> Iterator[str]:
    """Each starts with the name of its field."""
    for name in ORIGIN:
        if not getattr(claimed, name).strip():
            yield f"{name} taken from the file"
    for name in ("edition", "domain"):
        if not getattr(claimed, name).strip():
            yield f"{name} set to {getattr(facts, name)}"
    for name in ("domain", "type"):
        if getattr(claimed, name).strip() not in ("", getattr(facts, name)):
            yield f"{name} rewritten as {getattr(facts, name)}"
    if dropped := [tag for tag in claimed.harmless().tags if tag not in facts.tags]:
        yield f"tags left out as too general or too many: {', '.join(dropped)}"


def _tags(
    given: tuple[str, ...], found: tuple[str, ...], spare: tuple[str, ...]
) -> tuple[str, ...]:
    """The spare ones only fill up a short text's: alone they would say nothing about it."""
    own = [tag for tag in given if tag not in GENERIC][:MOST_TAGS]
    tags = list(dict.fromkeys([*own, *(tag for tag in found if _may_guess(tag))]))
    if 0 < len(tags) < FEWEST_TAGS:
        return tuple(dict.fromkeys([*tags, *spare]))[:FEWEST_TAGS]
    return tuple(tags[: max(len(own), _USUAL_TAGS)])


def _may_guess(tag: str) -> bool:
    """A tag such as `confidential` would keep its entry from ever being shared."""
    return tag not in GENERIC and not is_private_tag(tag)
