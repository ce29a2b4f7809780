"""Saved links: one note for each address."""

import re
from collections.abc import Sequence
from datetime import date
from urllib.parse import urlsplit

from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.convert.items import SourceError
from mkdocs_knowledge.ingest import artifacts
from mkdocs_knowledge.ingest.artifacts import FOLDERS
from mkdocs_knowledge.ingest.catalogue import Card, Catalogue
from mkdocs_knowledge.ingest.config import read_config
from mkdocs_knowledge.ingest.contents import update_index
from mkdocs_knowledge.ingest.desk import Desk
from mkdocs_knowledge.ingest.outcomes import Effect, Outcome
from mkdocs_knowledge.ingest.updating import apply_update
from mkdocs_knowledge.paths import VaultPath, fold
from mkdocs_knowledge.problems import UsageError, needs_extra
from mkdocs_knowledge.storage.locking import BusyError, exclusive
from mkdocs_knowledge.text.cleaning import as_tags, inert_url, is_url, one_line
from mkdocs_knowledge.text.encoding import UneditableError
from mkdocs_knowledge.text.escaping import inline_text, paragraph_text
from mkdocs_knowledge.text.filenames import file_stem, numbered
from mkdocs_knowledge.vault.frontmatter.editing import set_key
from mkdocs_knowledge.vault.notes import SOURCE_CONTEXT

LINK = "link"

_PATIENCE = 15  # In seconds.
_TRACKING = re.compile(r"(?:utm_\w+|fbclid|gclid|mc_[ce]id)=|$")
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def canonical(url: str) -> str:
    """Equal for two spellings of one page. A fragment counts only where it is a route."""
    parts = urlsplit(inert_url(url))
    return parts._replace(
        netloc=parts.netloc.lower().removesuffix(_USUAL_PORTS[parts.scheme]),
        path=parts.path.rstrip("/"),
        query="&".join(pair for pair in parts.query.split("&") if not _TRACKING.match(pair)),
        fragment=parts.fragment if parts.fragment.startswith(("/", "!")) else "",
    ).geturl()


def saved_links(catalogue: Catalogue) -> list[Card]:
    cards = (card for card in catalogue.cards.values() if card.type == LINK and not card.captured)
    return sorted((card for card in cards if is_url(card.url)), key=lambda card: card.path)


def search_links(catalogue: Catalogue, part: str) -> list[Card]:
    """Those that have it anywhere in their address, their title or a tag."""

    def has_it(card: Card) -> bool:
        texts = (card.url, card.title, *card.tags)
        return any(fold(part) in fold(text) or part in text for text in texts)

    return list(filter(has_it, saved_links(catalogue)))


def link(
    home: Context, url: str, tags: Sequence[str], title: str, *, commits: bool
) -> tuple[VaultPath, Outcome]:
    """The whole command. It waits a while for another that is writing."""
    if not is_url(url):
        raise UsageError("A link must be an http or https address.")
    config = read_config(home, needs_secrets=False)
    try:
        with exclusive(home.root, "command", patience=_PATIENCE):
            desk = Desk(home, config, dry=False, commits=commits)
            outcome = desk.begin(LINK)
            path = save_link(desk, url, tags, title)
            update_index(desk)
            desk.commit("capture")
    except BusyError as busy:
        raise UsageError(f"{busy} `knowledge capture` takes a link at once.") from None
    except UneditableError as error:
        raise UsageError(f"The link's note cannot be changed: {error}.") from None
    return path, outcome


def save_link(
    desk: Desk, url: str, tags: Sequence[str], title: str = "", *, ignored: bool = False
) -> VaultPath:
    """A title that a person gives wins over the page's own. `ignored` keeps the link out of git."""
    wanted = canonical(desk.config.redact(url))
    same = (card for card in saved_links(desk.catalogue) if canonical(card.url) == wanted)
    card = next((card for card in same if not ignored or desk.ignored.path(card.path)), None)
    if card:
        _amend(desk, card, url, tags, one_line(title))
        return card.path
    name, data = _fetched(desk, url, tags, one_line(title))
    path = desk.reserve(numbered(f"{FOLDERS[LINK]}/{file_stem(name)}", ".md"), ignored=ignored)
    desk.create_note(path, data)
    desk.outcome.count(Effect.CREATED, path)
    return path


def _amend(desk: Desk, card: Card, url: str, tags: Sequence[str], title: str) -> None:
    first = desk.catalogue.open(card.path)
    known = set(map(fold, card.tags))
    added = [tag for tag in as_tags(tags) if fold(tag) not in known]
    data = set_key(first.data, "tags", [*card.tags, *added]) if added else first.data
    note = desk.catalogue.open(card.path, set_key(data, "title", title) if title else data)
    desk.replace(card.path, first.data, note.data)
    if artifacts.FETCH_FAILED in card.flags and not (note.is_edited or note.is_shared or desk.dry):
        own_title = "" if note.get("title") == _stand_in(card.url) else note.get("title")
        new = desk.catalogue.open(card.path, _fetched(desk, url, (), own_title)[1])
        if not new.get(artifacts.FETCH_FAILED):
            apply_update(desk, note, new, {"title": _stand_in(card.url)})
            return
    desk.outcome.count_update(card.path, has_changed=note != first)


def _fetched(desk: Desk, url: str, tags: Sequence[str], title: str) -> tuple[str, bytes]:
    summary = None if desk.dry else _summary(desk, url)
    found, description = (one_line(desk.config.redact(text)) for text in summary or ("", ""))
    address = inert_url(desk.config.redact(url))
    title = title or found or _stand_in(address)
    parts = (
        f"# {inline_text(title, links=False)}",
        f"<{address}>",
        paragraph_text(inline_text(description)),
    )
    body = "\n\n".join(filter(None, parts))
    fields = {
        "type": LINK,
        "title": title,
        "description": description,
        "url": address,
        "tags": as_tags(tags),
        "category": LINK,
        SOURCE_CONTEXT: desk.home.name,
        "created": date.today(),
        "source": {"type": LINK},
        artifacts.FETCH_FAILED: summary is None,
        artifacts.ID: artifacts.import_id(LINK, f"\0{canonical(address)}"),
        artifacts.CONTENT_HASH: artifacts.content_hash(body),
        artifacts.TEXT_HASH: artifacts.text_hash(body),
    }
    return title, artifacts.write_note(fields, body)


def _summary(desk: Desk, url: str) -> tuple[str, str] | None:
    try:
        with needs_extra("ingest", "Fetching a title"):
            from mkdocs_knowledge.convert.web import page_summary
        return page_summary(url)
    except SourceError as error:
        cause, remedy = error.cause, "Save it again, or run `knowledge ingest --re-enrich`"
    except UsageError as error:
        cause, _, remedy = str(error).rstrip(".").partition(". ")
    desk.warn(_stand_in(inert_url(url)), f"the link is saved, but not its title: {cause}", remedy)
    return None


def _stand_in(url: str) -> str:
    parts = urlsplit(url)
    return one_line(parts.netloc + parts.path.rstrip("/"))
