"""The README's chart: each implementation's speed, as a share of the fastest's."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from .results import PLAIN_LOOPS, PUBLIC, TWELVE, Results, Row

# For each name that `Row.time_of` knows: the legend's words, and the colour.
SERIES = {
    "Weft": ("Weft", "#1f6feb"),
    "baseline": ("CUDA by hand, CUB or cuBLAS", "#2da44e"),
    "Kokkos": ("Kokkos", "#d98b1f"),
    "OpenMP": ("OpenMP", "#8c959f"),
}
COLUMN_WIDTH, LABEL_WIDTH, FULL_BAR = 330, 115, 180
TOP, TITLE_HEIGHT, BAR_HEIGHT, GAP = 44, 26, 11, 8


def label(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {style}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:.1f}" height="{height:g}" fill="{colour}"/>'


class Column:
    def __init__(self, number: int) -> None:
        self.left = number * COLUMN_WIDTH
        self.bottom = TOP
        self.parts: list[str] = []

    def add(self, title: str, rows: Iterable[Row | None], peers: Sequence[str]) -> None:
        if found := [row for row in rows if row and any(map(row.time_of, peers))]:
            self.parts.append(label(self.left + 12, self.bottom + 16, title, 'font-weight="bold"'))
            self.bottom += TITLE_HEIGHT
        for row in found:
            self.parts += self.bars(row, peers)

    def bars(self, row: Row, peers: Sequence[str]) -> Iterator[str]:
        times = {name: time for name in ("Weft", *peers) if (time := row.time_of(name))}
        start = self.left + LABEL_WIDTH
        middle = self.bottom + len(times) * BAR_HEIGHT / 2 + 4
        yield label(start - 8, middle, row.workload.removeprefix("plain "), 'text-anchor="end"')
        for name, time in times.items():
            speed = min(times.values()) / time
            end = start + FULL_BAR * speed
            yield box(start, self.bottom, end - start, BAR_HEIGHT - 1, SERIES[name][1])
            yield label(end + 4, self.bottom + 9, f"{speed:.2f}", 'font-size="9"')
            self.bottom += BAR_HEIGHT
        self.bottom += GAP


def chart(results: Results) -> str:
    def rows(backend: str, workloads: Iterable[str]) -> Iterator[Row | None]:
        return (results.row(backend, workload) for workload in workloads)

    columns = gpu, cpu, kernels = Column(0), Column(1), Column(2)
    gpu.add("Plain loops on a GPU", rows("cuda", PLAIN_LOOPS), ["baseline"])
    cpu.add("Plain loops on CPU threads", rows("pthreads", PLAIN_LOOPS), ["OpenMP"])
    public = [row for row in results.rows if row.backend == PUBLIC]
    kernels.add("Unedited OpenMP programs on a GPU", public, ["baseline"])
    kernels.add("Common kernels on a GPU", rows("cuda", TWELVE), ["baseline", "Kokkos"])

    width, height = len(columns) * COLUMN_WIDTH, max(column.bottom for column in columns)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        ' font-family="sans-serif" font-size="12" fill="#1f2328">',
        box(0, 0, width, height, "#ffffff"),
        label(12, 22, "Speed, where the fastest is 1. Longer is better."),
    ]
    x = width - 480
    for words, colour in SERIES.values():
        parts += [box(x, 13, 10, 10, colour), label(x + 14, 22, words)]
        x += 30 + 7 * len(words)
    return "\n".join([*parts, *(part for column in columns for part in column.parts), "</svg>\n"])
