"""Whole programs whose shapes random nests seldom have, at sizes that their schedules accept."""

from ..writing import Lines, braced
from .world import World


def buffer(world: World, name: str, size: str, key: int) -> Lines:
    forms = (f"const auto {name} = {name}_cells;", f"T *{name} = {name}_cells.host().data();")
    lines = [f"weft::Array<T> {name}_cells({size});", f"fill_cells({name}_cells, {key});"]
    return [*lines, world.choice(forms)]


def product_loops(world: World, target: str, term: str) -> tuple[int, Lines]:
    """The loops within that over `i`, and how many of them the user may collapse."""
    counter = world.counter_type
    columns = f"for ({counter} j = {world.choice((0, 0, 1))}; j < columns; ++j)"
    steps = world.choice(
        (
            f"for ({counter} k = 0; k < steps; ++k)",
            f"for ({counter} k = 1; k < steps; k += 2)",
            "for (int k = int(steps) - 1; k >= 0; --k)",
        )
    )
    order = world.choice(("scalar", "scalar", "in-memory", "cleared", "hoisted", "minimum"))
    world.use(order)
    if order == "hoisted":
        return 1, braced(steps, braced(columns, [f"{target} += {term};"]))
    body = ["if (j % 7 == 3) continue;"] * world.use("skipped-cells", 0.15)
    if order in ("in-memory", "cleared"):
        body += [f"{target} = 2;"] * (order == "cleared") + braced(steps, [f"{target} += {term};"])
    else:
        step = f"s += {term};" if order == "scalar" else f"s = std::min(s, T({term} + T(k)));"
        inner = ["if (k % 5 == 2) continue;"] * world.use("skipped-steps", 0.15) + [step]
        body += ["T s = 9999;", *braced(steps, inner), f"{target} = s;"]
    if world.use("kernel_sum", 0.2):
        world.has_total = True
        body.append(f"total += bits_of({target});")
    return 2, braced(columns, body)


def contraction(world: World) -> Lines:
    rows, columns = world.choice(((130, 250), (64, 128), (190, 129), (5, 600), (70, 17), (1, 40)))
    steps = world.weighted(((5, 21), (2, 70), (2, 131), (1, 0)))
    sizes = {"rows": rows, "columns": columns, "steps": steps}
    lines = [f"using T = {world.type};"]
    lines += [f"const {world.counter_type} {name} = opaque({n});" for name, n in sizes.items()]
    lines += buffer(world, "a", "rows * steps + 1", 3)
    lines += buffer(world, "b", "steps * columns + 1", 4)
    lines += buffer(world, "c", "rows * columns", 5)
    left = "a[k * rows + i]" if world.use("transposed", 0.2) else "a[i * steps + k]"
    right = "b[j * steps + k]" if world.use("transposed", 0.2) else "b[k * columns + j]"
    target = "c[j * rows + i]" if world.use("transposed", 0.2) else "c[i * columns + j]"
    if steps <= columns and target.startswith("c[i") and world.use("aliased", 0.15):
        lines.append("const auto same = c;")
        left = "small<T>(bits_of(same[i * columns + k]))"
    extra = world.choice(("a[k]", "b[j]", "a[i * steps + k / 2]", left, "b[k * columns + j]"))
    term = f"{left} * {right}" + f" + {extra}" * world.use("third-operand", 0.3)
    depth, body = product_loops(world, target, term)
    attributes = "weft::parallel" + ", weft::sum(total)" * world.has_total
    if depth == 2 and "aliased" not in world.features and world.use("collapse", 0.4):
        attributes += ", weft::collapse(2)"
    lines += braced(f"[[{attributes}]] for ({world.counter_type} i = 0; i < rows; ++i)", body)
    return [*lines, 'report("c", hash_of(c_cells));']


def over_rows(world: World, bound: str, inner: Lines) -> Lines:
    """The kernel around a loop that the user may collapse, and the report of `c`."""
    attributes = "weft::parallel" + ", weft::collapse(2)" * world.use("collapse", 0.5)
    head = f"[[{attributes}]] for ({world.counter_type} i = 0; i < {bound}; ++i)"
    return [*braced(head, inner), 'report("c", hash_of(c_cells));']


def transposition(world: World) -> Lines:
    rows, columns = world.choice(((32, 32), (70, 45), (33, 97), (5, 64)))
    counter = world.counter_type
    lines = [f"using T = {world.type};"]
    lines.append(f"const {counter} rows = opaque({rows}), columns = opaque({columns});")
    lines += buffer(world, "a", "rows * columns", 3) + buffer(world, "c", "rows * columns", 5)
    along, across = world.sample(("i * columns + j", "j * rows + i"), 2)
    load = f"a[{across}]"
    if world.use("conditional-load", 0.15):
        load = f"(j % 3 == 0 ? T(1) : {load})"
    body = [f"const T value = {load} + a[{along}];"]
    body += ["if (j % 7 == 3) continue;"] * world.use("skipped-cells", 0.2)
    body.append(f"c[{along}] {world.choice(('=', '+='))} value;")
    test = world.choice(("< columns", "<= columns - 2"))
    inner = braced(f"for ({counter} j = {world.choice((0, 0, 1))}; j {test}; ++j)", body)
    return lines + over_rows(world, "rows", inner)


def permutation(world: World) -> Lines:
    """Three loops in any order over a flat array, whose rows may overlap within an iteration."""
    counter = world.counter_type
    extents = dict(zip("ijk", world.sample((33, 35, 18), 3), strict=True))
    slow, middle, fast = world.sample("ijk", 3)
    overlap = world.choice((0, 0, 1, 9)) if slow == "i" else 0
    lines = [f"using T = {world.type};"]
    lines += [f"const {counter} n{name} = opaque({n});" for name, n in extents.items()]
    lines.append(f"const {counter} pitch = opaque({extents[fast] - overlap});")
    lines.append(f"const {counter} plane = opaque({extents[fast] * extents[middle]});")
    lines += buffer(world, "a", "ni * nj * nk", 3) + buffer(world, "c", "ni * nj * nk", 5)
    strides = {slow: "plane", middle: "pitch", fast: "1"}
    own = " + ".join(f"{name} * {stride}" for name, stride in strides.items())
    first, second, third = world.sample("ijk", 3)
    value = f"a[({first} * n{second} + {second}) * n{third} + {third}]"
    if behind := world.choice(("", "", "j", "k", "jk")):
        earlier = " - ".join([own, *(strides[name] for name in behind)])
        value += f" + small<T>(bits_of(c[{earlier}]))"
    inner = [f"c[{own}] = {value};"]
    for name in "kji":
        inner = braced(f"for ({counter} {name} = 1; {name} < n{name}; ++{name})", inner)
    return [*lines, "[[weft::parallel]]", *inner]


def convolution(world: World) -> Lines:
    rows, columns = world.choice(((40, 130), (71, 250), (9, 20), (33, 127), (6, 300)))
    counter, high, wide = world.counter_type, world.randint(2, 5), world.randint(1, 4)
    lines = [f"using T = {world.type};"]
    lines.append(f"const {counter} rows = opaque({rows}), columns = opaque({columns});")
    lines += buffer(world, "a", "rows * columns", 3) + buffer(world, "c", "rows * columns", 5)
    lines += buffer(world, "w", str(high * wide), 7)
    row = f"i + {high - 1} - p" if world.use("flipped", 0.3) else "i + p"
    term = f"small<T>(bits_of(w[p * {wide} + q]) * bits_of(a[({row}) * columns + j + q]))"
    target = "c[i * columns + j]"
    feature, start, step, end = world.choice(
        (
            ("scalar", "T s = 0;", f"s += {term};", f"{target} = s;"),
            ("in-place", f"T s = {target};", f"s = std::max(s, {term});", f"{target} += s;"),
            ("recurrence", "T s = 1;", f"s = small<T>(bits_of(s) * 3) + {term};", f"{target} = s;"),
            ("in-memory", f"{target} = 1;", f"{target} += {term};", ""),
        )
    )
    world.use(feature)
    taps = ["if (p + q == 2) continue;"] * world.use("skipped-steps", 0.1) + [step]
    window = braced(f"for (int q = 0; q < {wide}; ++q)", taps)
    body = ["if (j % 7 == 3) continue;"] * world.use("skipped-cells", 0.2)
    body += [start, *braced(f"for (int p = 0; p < {high}; ++p)", window), end]
    inner = braced(f"for ({counter} j = 0; j < columns - {wide}; ++j)", body)
    return lines + over_rows(world, f"rows - {high}", inner)


def long_sums(world: World) -> Lines:
    count, steps = world.choice(((1, 70001), (2, 66000), (5, 9000), (33, 2100), (3, 100)))
    counter = world.counter_type
    lines = [f"using T = {world.type};"]
    lines.append(f"const {counter} count = opaque({count}), steps = opaque({steps});")
    lines += buffer(world, "a", "count * steps", 3) + buffer(world, "c", "count", 5)
    load = "a[k * count + i]" if world.use("transposed", 0.5) else "a[i * steps + k]"
    loop = f"for ({counter} k = {world.choice((0, 1))}; k < steps; ++k)"
    if world.use("in-memory", 0.4):
        body = braced(loop, [f"c[i] += {load};"])
    else:
        body = ["T s = c[i];", *braced(loop, [f"s += {load};"]), "c[i] = s + 1;"]
    lines += braced(f"[[weft::parallel]] for ({counter} i = 0; i < count; ++i)", body)
    return [*lines, 'report("c", hash_of(c_cells));']


def products_with_a_vector(world: World) -> Lines:
    """Reductions along rows, which all load one vector."""
    rows, steps = world.choice(((16, 128), (43, 135), (70, 261), (15, 200), (40, 127)))
    counter = world.counter_type
    lines = [f"using T = {world.type};"]
    lines.append(f"const {counter} rows = opaque({rows}), steps = opaque({steps});")
    lines += buffer(world, "a", "rows * steps", 3) + buffer(world, "x", "steps + rows", 4)
    lines += buffer(world, "c", "rows", 5)
    load = "x[i + k]" if world.use("sliding", 0.2) else "a[i * steps + k]"
    term = f"{load} * x[k]"
    loop = world.choice(
        (
            f"for ({counter} k = 0; k < steps; ++k)",
            f"for ({counter} k = 1; k <= steps - 1; ++k)",
            "for (int k = int(steps) - 1; k >= 0; --k)",
        )
    )
    updates = (
        f"{{0}} += {term};",
        f"{{0}} = std::min({{0}}, T({term} + T(k)));",
        f"if ({load} < x[k]) {{0}} += 1;",
        f"{{0}} = std::max({{0}}, T({term}));",
    )
    names = ["c[i]" if world.use("in-memory", 0.3) else "s"] + ["t"] * world.use("two-totals", 0.4)
    inner = ["if (k % 5 == 2) continue;"] * world.use("skipped-steps", 0.15)
    inner += [world.choice(updates).format(name) for name in names]
    body = ["if (i % 7 == 3) continue;"] * world.use("skipped-cells", 0.2)
    body += ["T s = c[i], t = 50;", *braced(loop, inner), "c[i] += s * 2 + t;"]
    world.has_total = world.use("kernel_sum", 0.2)
    body += ["total += bits_of(c[i]);"] * world.has_total
    attributes = "weft::parallel" + ", weft::sum(total)" * world.has_total
    lines += braced(f"[[{attributes}]] for ({counter} i = 0; i < rows; ++i)", body)
    return [*lines, 'report("c", hash_of(c_cells));']


def row_tables(world: World) -> Lines:
    rows, columns = world.choice(((3, 40), (20, 33), (40, 17)))
    lines = [f"using T = {world.type};"]
    lines.append(f"const int rows = opaque({rows}), columns = opaque({columns}), ld = columns + 4;")
    lines += [f"weft::Array<T> {name}_cells(rows * ld);" for name in "ac"]
    lines += ["fill_cells(a_cells, 3);", "fill_cells(c_cells, 5);"]
    source = "c" if world.use("aliased", 0.3) else "a"
    row = world.choice(("T *", "std::span<T>"))
    for name, cells, shift in (("a", source, world.randint(0, 2)), ("c", "c", 1)):
        first = f"{cells}_cells.host().data() + i * ld + {shift}"
        value = first if row == "T *" else f"{{{first}, std::size_t(columns + 2)}}"
        lines.append(f"std::vector<{row}> {name}(rows);")
        lines.append(f"for (int i = 0; i < rows; ++i) {name}[i] = {value};")
    own, other = (world.choice(("j", "j", "j + 1", "columns - j", "j / 2")) for _ in range(2))
    read = world.choice(("a", "a", "c"))
    body = [f"c[i][{own}] {world.choice(('=', '+='))} small<T>(bits_of({read}[i][{other}]) * 3);"]
    if world.use("aliased-number", 0.25):
        lines[1] = lines[1].replace(f"opaque({rows})", "opaque(1)")
        lines.append(f"const T &number = {world.choice('ac')}[0][3];")
        body.append(f"c[i][{own}] += small<T>(bits_of(number));")
    inner = braced("for (int j = 0; j < columns; ++j)", body)
    inner += ["c[i][0] += 1;"] * world.use("imperfect", 0.3)
    lines += braced("[[weft::parallel]] for (int i = 0; i < rows; ++i)", inner)
    return [*lines, 'report("c", hash_of(c_cells));']


def histogram(world: World) -> Lines:
    count, bins = world.choice((100, 33000, 40001)), world.choice((1, 7, 256, 9000))
    lines = [f"using T = {world.type};", f"const int n = opaque({count}), m = opaque({bins});"]
    lines += buffer(world, "x", "n", 3)
    lines.append(world.choice(("weft::Array<T> bins(m);", "std::vector<T> bins(m, 1);")))
    place = "bins[mix(bits_of(x[i]), i) % m]"
    forms = (f"++{place};", f"{place} += x[i];", f"{place} += 2;", f"{place}++;")
    body = [f"[[weft::atomic]] {world.choice(forms)}" for _ in range(world.randint(1, 2))]
    if world.use("atomic-number", 0.4):
        lines.append("T number = 1;")
        body.append("if (i % 3 != 0) { [[weft::atomic]] number += x[i]; }")
    if world.use("used-result", 0.2):
        world.has_total = True
        body = ["T old;", f"[[weft::atomic]] old = {place}++;", "total += bits_of(old);"]
    attributes = "weft::parallel" + ", weft::sum(total)" * world.has_total
    lines += braced(f"[[{attributes}]] for (int i = 0; i < n; ++i)", body)
    lines += ['report("number", bits_of(number));'] * ("atomic-number" in world.features)
    return [*lines, 'report("bins", hash_of(bins));']
