"""Filters and sorts rows. A condition that compares them with `this` is answered by an index."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, reduce
from typing import Any, TypeVar

from mkdocs_knowledge.paths import folder_of
from mkdocs_knowledge.query.context import Evaluation
from mkdocs_knowledge.query.evaluator import compile_expression
from mkdocs_knowledge.query.operators import key_of
from mkdocs_knowledge.query.syntax import Node, member, walk
from mkdocs_knowledge.query.values import (
    Link,
    Record,
    RowError,
    Value,
    is_truthy,
    leaves,
    sort_key,
    type_of,
    weight,
)
from mkdocs_knowledge.wiki.articles import Article

_Result = TypeVar("_Result")

_CONTAINS = ("contains", "icontains", "econtains", ".contains")
_RESOLVING = ("link", "file", "image", ".asFile", ".hasLink", ".linksTo")
_FILE: Node = ("variable", "file")
_OWN_LINKS = (
    member(_FILE, "outlinks"),
    member(_FILE, "links"),
    member(("call", "file", _FILE), "links"),
)
_THIS, _FOLDER, _NOTHING = 2, 1, 0


def for_rows(rows: Sequence[Record], make: Callable[[Record], _Result]) -> list[_Result]:
    """Return a result for each row that has one. If all fail, raise the first one's error."""
    results, errors = [], []
    for row in rows:
        try:
            results.append(make(row))
        except RowError as error:
            errors.append(error)
    if errors and not results:
        raise errors[0]
    return results


def where(context: Evaluation, rows: Sequence[Record], condition: Node) -> list[Record]:
    test = compile_expression(condition)
    judged = for_rows(rows, lambda row: is_truthy(test(context, row)) and row)
    return [row for row in judged if isinstance(row, Record)]


def ordered(
    context: Evaluation,
    rows: Sequence[Record],
    orders: Sequence[tuple[Node, bool]],
    key: Callable[[Value, bool], Any] = lambda value, _: sort_key(value),
) -> list[Record]:
    """Sort by each expression in turn, descending where it says so. Ties keep their order."""
    compiled = [(compile_expression(node), descending) for node, descending in orders]

    def keys(row: Record) -> tuple[list[Any], Record]:
        values = [(evaluate(context, row), descending) for evaluate, descending in compiled]
        context.spend(sum(weight(value) for value, _ in values))
        return [key(*each) for each in values], row

    keyed = for_rows(rows, keys)
    for place, (_, descending) in reversed(list(enumerate(orders))):
        keyed.sort(key=lambda pair: pair[0][place], reverse=descending)
    return [row for _, row in keyed]


def viewpoint(context: Evaluation, nodes: Iterable[Node]) -> str:
    """Return as much of the note's path as these expressions' values depend on."""
    path = context.article.path
    return ("", f"{folder_of(path)}/", path)[max(map(_reach, nodes), default=_NOTHING)]


@lru_cache(maxsize=4096)
def _reach(node: Node) -> int:
    if node[:2] == ("variable", "this") or (node[0] == "link" and node[1].lstrip("![")[0] in "]#|"):
        return _THIS
    is_spelt = node[0] == "value" and str(node[1]).startswith("[[")
    resolves = (
        node[0] in ("link", "csv") or is_spelt or (node[0] == "call" and node[1] in _RESOLVING)
    )
    if node[0] == "call" and node[2:] == (_FILE,):
        resolves = False  # A record needs no resolving.
    if resolves and node[0] == "call" and any(n[0] == "value" and n[1] == "" for n in node[2:]):
        return _THIS
    return max([_FOLDER if resolves else _NOTHING, *map(_reach, node[2:])])


@lru_cache(maxsize=4096)
def _reads_row(node: Node) -> bool:
    variables = (each[1] for each in walk(node) if each[0] == "variable" or each[1] == "random")
    return any(name != "this" for name in variables)


def _conjuncts(node: Node) -> Iterator[Node]:
    if node[0] == "and":
        for child in node[2:]:
            yield from _conjuncts(child)
    else:
        yield node


def select(
    context: Evaluation, name: Hashable, rows: Sequence[Record], conditions: Sequence[Node]
) -> Sequence[Record]:
    """Return the rows that meet all conditions. Queries with the same `name` have the same rows."""
    parts = [part for condition in conditions for part in _conjuncts(condition)]
    for part in parts:
        compile_expression(part)  # A mistake is one even if no row reaches it.
    if shared := tuple(part for part in parts if _reach(part) == _NOTHING):
        name, both = (name, shared), reduce(lambda a, b: ("and", None, a, b), shared)
        rows = context.catalog.keep(name, lambda: where(context.afresh(), rows, both))
    if not (own := [part for part in parts if _reach(part) != _NOTHING]):
        return rows
    narrowed = (_candidates(context, name, rows, part) for part in own)
    places = min((each for each in narrowed if each is not None), key=len, default=None)
    both = reduce(lambda a, b: ("and", None, a, b), own)
    try:
        return where(context, rows if places is None else [rows[at] for at in sorted(places)], both)
    except RowError:
        if places is None:
            raise
        return []  # The other rows did not fail.


def _candidates(
    context: Evaluation, name: Hashable, rows: Sequence[Record], condition: Node
) -> set[int] | None:
    """Return the places of all rows that may meet a condition, or None if no index tells."""
    kind, _, *operands = condition
    if kind in ("and", "or"):
        first, second = (_candidates(context, name, rows, each) for each in operands)
        if first is None or second is None:
            return None if kind == "or" else second if first is None else first
        return first | second if kind == "or" else first & second
    return _by_index(context, name, rows, condition)


def _by_index(
    context: Evaluation, name: Hashable, rows: Sequence[Record], condition: Node
) -> set[int] | None:
    kind, detail, *operands = condition
    if (kind, detail) == ("call", ".hasLink") and len(operands) == 2:
        file = "call", "file", operands[0]
        detail, operands = ".contains", [member(file, "links"), ("call", "link", operands[1])]
    is_indexed = (kind, detail) == ("operator", "=") or (kind == "call" and detail in _CONTAINS)
    if not is_indexed or len(operands) != 2 or _reads_row(operands[0]) == _reads_row(operands[1]):
        return None
    fixed, varying = sorted(operands, key=_reads_row)
    if _reach(varying) == _THIS:
        return None
    try:
        value = compile_expression(fixed)(context, context.this)
    except RowError:
        return None
    link = value.link if isinstance(value, Record) else value
    searches_links = varying in _OWN_LINKS and varying is operands[0] and detail != "="
    if searches_links and type(link) is Link and isinstance(link.target, Article):
        return _linking_to(context, name, rows, link)
    key = name, varying, viewpoint(context, [varying])
    index: _Index = context.catalog.keep(key, lambda: _Index(context.afresh(), rows, varying))
    if detail == "=":
        return {*index.by_value.get(key_of(context, value), ()), *index.failed}
    return index.holding(value) if varying is operands[0] else index.within(value)


def _linking_to(
    context: Evaluation, name: Hashable, rows: Sequence[Record], link: Link
) -> set[int]:
    """Use the wiki's backlinks, which spares resolving every link of every row."""
    keyed = ((row.link and row.link.key, place) for place, row in enumerate(rows))
    places = context.catalog.keep((name, "places"), lambda: _grouped(keyed))
    keys = (link.key, *(page.link.key for page in context.catalog.linking_to(link)))
    return {place for key in keys for place in places.get(key, ())}


class _Index:
    """The places of rows, by the value that an expression has for them."""

    def __init__(self, context: Evaluation, rows: Sequence[Record], node: Node) -> None:
        self._context, evaluate = context, compile_expression(node)
        self._values: dict[int, Value] = {}
        self.failed: list[int] = []
        for place, row in enumerate(rows):
            try:
                self._values[place] = evaluate(context, row)
                context.spend(weight(self._values[place]))
            except RowError:
                self.failed.append(place)

    @cached_property
    def by_value(self) -> dict[Any, list[int]]:
        return _grouped((key_of(self._context, v), at) for at, v in self._values.items())

    def holding(self, part: Value) -> set[int] | None:
        """Return the rows whose value may contain a part."""
        if type(part) is list:
            return None
        places = {*self._by_leaf.get(key_of(self._context, part), ()), *self.failed}
        if isinstance(part, str):
            wanted = part.lower()
            lists = (self._by_trigram.get(each, ()) for each in _trigrams(wanted))
            for text in min(lists, key=len, default=self._by_text):
                places.update(self._by_text[text] if wanted in text else ())
            places.update(self._with_objects)
        return places

    def within(self, whole: Value) -> set[int] | None:
        """Return the rows whose value may be contained in a whole."""
        items = list(leaves(whole))
        is_nested = type(whole) is list and any(type(item) is list for item in whole)
        if is_nested or any(type_of(item) == "object" for item in items):
            return None
        places = {at for item in items for at in self.by_value.get(key_of(self._context, item), ())}
        for text in filter(None, map(self._text_of, items)):
            places.update(at for own in self._by_text if own in text for at in self._by_text[own])
        return {*places, *self.failed}

    def _text_of(self, leaf: Value) -> str | None:
        is_path = type(leaf) is Link and self._context.is_base
        return leaf.path.lower() if is_path else leaf.lower() if isinstance(leaf, str) else None

    def _leaves(self) -> Iterator[tuple[Value, int]]:
        return ((leaf, place) for place, value in self._values.items() for leaf in leaves(value))

    @cached_property
    def _by_leaf(self) -> dict[Any, list[int]]:
        return _grouped((key_of(self._context, leaf), at) for leaf, at in self._leaves())

    @cached_property
    def _by_text(self) -> dict[str, list[int]]:
        texts = ((self._text_of(leaf), at) for leaf, at in self._leaves())
        return _grouped(pair for pair in texts if pair[0] is not None)

    @cached_property
    def _by_trigram(self) -> dict[str, list[str]]:
        return _grouped((each, text) for text in self._by_text for each in _trigrams(text))

    @cached_property
    def _with_objects(self) -> list[int]:
        return [place for leaf, place in self._leaves() if type_of(leaf) == "object"]


def _trigrams(text: str) -> set[str]:
    return {text[start : start + 3] for start in range(len(text) - 2)}


def _grouped(pairs: Iterable[tuple[Any, _Result]]) -> dict[Any, list[_Result]]:
    groups = defaultdict(list)
    for key, item in pairs:
        groups[key].append(item)
    return groups
