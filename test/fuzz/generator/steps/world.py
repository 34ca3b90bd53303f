"""The buffers of one program, and the names that reach them."""

from dataclasses import dataclass

from ..writing import Chooser, Lines

BUFFERS = 4
HALO = 2


@dataclass(frozen=True)
class Name:
    """A way to reach a buffer, from some offset on."""

    variable: str
    kind: str
    buffer: int

    def element(self, index: str, alias: str | None = None) -> str:
        subscript = f"({index})" if self.kind == "accessor" else f"[{index}]"
        return (alias or self.variable) + subscript


class World(Chooser):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.features: set[str] = set()
        self.rank = 2 if self.use("collapse", 0.25) else 1
        self.width = self.choice((1, 7, 40, 300) if self.rank == 2 else (1, 33, 500, 70000))
        self.names: list[Name] = []
        self.scalars = ["gain", "bias"]
        self.reals = ["carried", "running"] * self.use("reals", 0.6)
        self.functions: Lines = []
        self.shadows: Lines = []  # local variables that hide what the functions use

    def use(self, feature: str, probability: float = 1.0) -> bool:
        if chosen := self.chance(probability):
            self.features.add(feature)
        return chosen

    def declare_name(self, buffer: int, offset: int) -> str:
        name, data = self.name("x"), f"buffer{buffer}.host().data() + {offset}"
        view = f"buffer{buffer}.slice(weft::Range{{{offset}, cells}})"
        declarations = {
            "array": f"const auto {name} = {view if offset else f'buffer{buffer}'};",
            "pointer": f"T *const {name} = {data};",
            "span": f"const std::span<T> {name}({data}, cells - {offset});",
            "accessor": f"const Cells<T> {name}{{{data}}};",
        }
        kind = self.choice(tuple(declarations))
        self.names.append(Name(name, "slice" if kind == "array" and offset else kind, buffer))
        return declarations[kind]
