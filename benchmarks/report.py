"""A benchmark's results, which are printed as Markdown tables while they come in."""

from collections.abc import Sequence
from statistics import median


class Table:
    def __init__(self, title: str, columns: Sequence[str]) -> None:
        self.rows: dict[str, dict[str, object]] = {}
        self._columns = columns
        print(f"\n| {' | '.join([title, *columns])} |\n|{'---|' * (len(columns) + 1)}")

    def add(self, name: str, *cells: object) -> None:
        self.rows[name] = dict(zip(self._columns, cells, strict=True))
        print(f"| {' | '.join([name, *map(_format, cells)])} |", flush=True)


class Timings(Table):
    def __init__(self, title: str) -> None:
        super().__init__(title, ["Runs", "Median ms", "Slowest ms"])

    def record(self, name: str, seconds: Sequence[float]) -> None:
        self.add(name, len(seconds), 1000 * median(seconds), 1000 * max(seconds))


class Report:
    def __init__(self) -> None:
        self.tables: dict[str, Table] = {}
        self.misses: list[str] = []
        """The targets that were missed. Any one makes the runner fail."""

    def table(self, title: str, *columns: str) -> Table:
        table = self.tables[title] = Table(title, columns)
        return table

    def timings(self, title: str) -> Timings:
        table = self.tables[title] = Timings(title)
        return table

    def expect_below(self, name: str, milliseconds: float, target: float) -> None:
        if milliseconds >= target:
            self.misses.append(name)
            print(f"\nMissed: {name} took {milliseconds:.0f} ms, and its target is {target} ms.")


def _format(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:#.3g}" if abs(cell) < 99.95 else f"{cell:,.0f}"
    return f"{cell:,}" if isinstance(cell, int) else str(cell)
