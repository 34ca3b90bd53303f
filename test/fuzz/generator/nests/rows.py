"""Whole programs whose elements a GPU takes through tiles, registers or the read-only cache."""

from ..writing import Lines, braced
from .shapes import buffer
from .world import World

PAD = 6  # cells at each end of a row, which subscripts may reach


def grid(world: World, rows: int, columns: int) -> Lines:
    """The buffers `a`, `b` and `c`, with `ld` cells in a row, and `same`, which may be `c`."""
    sizes = f"rows = opaque({rows}), columns = opaque({columns}), ld = columns + {2 * PAD}"
    lines = [f"using T = {world.type};", f"const {world.counter_type} {sizes};"]
    for key, name in enumerate("abc", 3):
        lines += buffer(world, name, "rows * ld", key)
    source = "c" if world.use("aliased", 0.2) else "a"
    return [*lines, f"T *same = {source}_cells.host().data();"]


REPORTS = [f'report("{name}", hash_of({name}_cells));' for name in "bc"]


def step_along_row(world: World, place: str) -> Lines:
    def cell(name: str, reach: int = 2) -> str:
        return f"{name}[{place} + {PAD + world.randint(-reach, reach)}]"

    def term() -> str:
        return f"bits_of({cell(world.choice(('a', 'a', 'b', 'c', 'same')), world.choice((1, 3)))})"

    target = cell(world.choice("bcc"), world.choice((0, 0, 1)))
    feature, line = world.weighted(
        (
            (4, ("row-store", f"{target} = small<T>(s + {term()});")),
            (2, ("row-update", f"{target} += small<T>({term()});")),
            (4, ("row-state", f"s = s * 3 + {term()};")),
            (1, ("row-maximum", f"s += bits_of(std::max({cell('a')}, {cell('c')}));")),
            (1, ("row-chained", f"s += bits_of({target} = small<T>(s));")),
            (1, ("conditional-load", f"if ({term()} % 3 == 0) s += {term()};")),
            (0.5, ("conditional-store", f"if (s % 3 == 0) {target} = 1;")),
            (0.3, ("row-reference", f"{{ T &r = {target}; r = small<T>(s + bits_of(r)); }}")),
            (0.3, ("row-pointer", f"{{ const T *p = &{cell('c')}; s += bits_of(p[-1]); }}")),
            (0.3, ("fixed-cell", f"s += bits_of(c[i * ld + {PAD + 2}]);")),
            (0.3, ("skipped-steps", "if (s % 7 == 0) continue;")),
        )
    )
    world.use(feature)
    return [line]


def loop_along_row(world: World) -> Lines:
    counter = world.counter_type
    head = world.choice(
        (
            f"for ({counter} j = {world.choice((0, 1))}; j < columns; ++j)",
            f"for ({counter} j = columns; j > 0; --j)",
        )
    )
    start, place = world.choice(
        (
            ([], "i * ld + j"),
            ([], "i * ld + (columns - j)"),
            ([f"const {counter} at = i * ld + j;"], "at"),
            ([f"{counter} at = i * ld;", "at += j;"], "at"),
            (["const u8 turn = u8(j + 250);"], "i * ld + turn % columns"),
        )
    )
    body = [*start, "s = s * 5 + 1;"]
    for _ in range(world.randint(1, 3)):
        body += step_along_row(world, place)
    loop = braced(head, body)
    return braced("if (i % 5 != 1)", loop) if world.use("branch", 0.15) else loop


def row_recurrences(world: World) -> Lines:
    lines = grid(world, *world.choice(((64, 64), (70, 33), (130, 100), (65, 17), (64, 300))))
    body = ["u32 s = u32(i);"]
    for _ in range(world.choice((1, 1, 2))):
        body += loop_along_row(world)
    world.has_total = world.use("kernel_sum", 0.3)
    body.append("total += s;" if world.has_total else "b[i * ld] = small<T>(s);")
    attributes = "weft::parallel" + ", weft::sum(total)" * world.has_total
    head = f"[[{attributes}]] for ({world.counter_type} i = 0; i < rows; ++i)"
    return lines + braced(head, body) + REPORTS


def nearest(world: World) -> Lines:
    lines = grid(world, world.choice((600, 1061)), world.choice((2, 7, 32, 40, 70)))
    counter, own = world.counter_type, world.choice(("a", "a", "same", "c"))
    step = f"d += bits_of({own}[i * ld + k]) ^ bits_of(a[p * ld + k]);"
    search = ["u32 d = 0;", *braced(f"for ({counter} k = 0; k < columns; ++k)", [step])]
    search.append("if (d < best) { best = d; place = u32(p); }")
    search += ["c[i * ld + 1] = small<T>(d);"] * world.use("changed-row", 0.25)
    body = ["u32 best = ~0U, place = 0;", *braced(f"for ({counter} p = 0; p < 19; ++p)", search)]
    body.append("b[i * ld] = small<T>(best + place);")
    return (
        lines + braced(f"[[weft::parallel]] for ({counter} i = 0; i < rows; ++i)", body) + REPORTS
    )


def updates_in_a_nest(world: World) -> Lines:
    lines = grid(world, *world.choice(((90, 130), (257, 61), (9, 20))))
    counter = world.counter_type
    body = [f"{counter} at = i * ld + j + {PAD};"]
    for _ in range(world.randint(1, 4)):
        target = f"{world.choice('bc')}[at]"
        loads = (f"a[at + {world.choice(('1', 'ld'))}]", "same[at]", "b[at]", "c[at]")
        value = f"small<T>(bits_of({world.choice(loads)}) * 3 + u32(j))"
        feature, line = world.weighted(
            (
                (4, ("store", f"{target} = {value};")),
                (4, ("update", f"{target} += {value};")),
                (1, ("conditional-store", f"if (j % 3 == 0) {target} = {value};")),
                (0.5, ("skipped-cells", "if (j % 7 == 3) continue;")),
                (0.5, ("second-name", f"{{ T &r = {target}; r += {value}; }}")),
                (0.5, ("moved-subscript", f"at += 1; at -= 1; {target} += {value};")),
            )
        )
        world.use(feature)
        body.append(line)
    inner = braced(f"for ({counter} j = 0; j < columns; ++j)", body)
    head = f"[[weft::parallel, weft::collapse(2)]] for ({counter} i = 0; i < rows - 1; ++i)"
    return lines + braced(head, inner) + REPORTS
