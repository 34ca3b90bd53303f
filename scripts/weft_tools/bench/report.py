"""The results as Markdown tables, which also read well in a terminal."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from .chart import chart
from .results import Figure, Results, Row


def table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    for first, *rest in (rows[0], rule, *rows[1:]):
        cells = [cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True)]
        yield f"| {' | '.join([first.ljust(widths[0]), *cells])} |"
    yield ""


def microseconds(time: float) -> str:
    return f"{time:.0f}" if time >= 100 else f"{time:.3g}"


def verdict(row: Row) -> str:
    if not row.checked:
        return "NO PEER" if row.agrees else "WRONG"
    if row.misses():
        return "missed"
    return "met" if row.limits().keys() & row.ratios().keys() else ""


def timing_table(rows: Sequence[Row]) -> Iterator[str]:
    peers = list(dict.fromkeys(peer for row in rows for peer in row.ratios()))

    def cell(row: Row, peer: str) -> str:
        time = row.time_of(peer)
        mark = "*" if peer in row.misses() else " "
        return f"{microseconds(time)} ({row.ratios()[peer]:.2f}){mark}" if time else ""

    body = [
        [r.workload, microseconds(r.microseconds["Weft"]), *(cell(r, p) for p in peers), verdict(r)]
        for r in rows
    ]
    return table([["Workload", "Weft", *peers, "Target"], *body])


def sweep_table(rows: Sequence[Row]) -> Iterator[str]:
    """A line for each workload, and a column for each size."""
    cells: dict[str, dict[str, str]] = {}
    for row in rows:
        cell = f"{microseconds(row.microseconds['Weft'])} ({row.ratios()['baseline']:.2f})"
        line = cells.setdefault(row.workload.split(",")[0], {})
        line[str(row.swept_size)] = cell if row.checked else verdict(row)
    sizes = list(dict.fromkeys(size for line in cells.values() for size in line))
    body = [[name, *(line.get(size, "") for size in sizes)] for name, line in cells.items()]
    return table([["Weft (over the baseline)", *sizes], *body])


def figure_table(figures: Sequence[Figure]) -> Iterator[str]:
    def bound(figure: Figure) -> str:
        return f">= {figure.at_least}" if figure.at_most is None else f"<= {figure.at_most}"

    body = [[f.quantity, f"{f.value:.3g}", bound(f), "met" if f.met else "missed"] for f in figures]
    return table([["Figure", "Value", "Bound", "Target"], *body])


def text(results: Results) -> str:
    lines = [
        "Microseconds a call. In brackets, Weft's time over the peer's; * misses a target.",
        "",
    ]
    all_figures = [*results.mean_speedups(), *results.figures]
    for backend, hardware in results.hardware.items():
        lines += [f"### {backend}: {hardware}", ""]
        rows = [row for row in results.rows if row.backend == backend]
        if fixed := [row for row in rows if not row.swept_size]:
            lines += timing_table(fixed)
        if swept := [row for row in rows if row.swept_size]:
            lines += sweep_table(swept)
        if figures := [figure for figure in all_figures if figure.backend == backend]:
            lines += figure_table(figures)
    return "\n".join(lines)


def publish(results: Results, folder: Path) -> bool:
    """Prints and saves the results, and returns whether all implementations agreed."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "results.md").write_text(text(results))
    (folder / "results.json").write_text(results.to_json())
    (folder / "speed.svg").write_text(chart(results))
    print(text(results), flush=True)
    return all(row.agrees for row in results.rows)
