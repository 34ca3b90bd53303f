"""Floating-point totals, and the host's arithmetic that leads from them to later kernels.

Every sum is of small integers, so its order does not matter. Kernels see each bit of the rest.
"""

from ..writing import Lines, braced
from .world import HALO, World

TYPES = ("double", "double", "float")


def expression(world: World, depth: int = 2) -> str:
    if depth == 0 or world.chance(0.2):
        return world.choice(world.reals[-3:] if world.chance(0.7) else world.reals)
    left, kind = expression(world, depth - 1), world.choice(TYPES)
    right = world.choice((expression(world, depth - 1),) * 3 + ("3", "0.7", "1.1f", "n"))
    if world.chance(0.6):
        left, right = (right, left) if world.chance(0.5) else (left, right)
        return f"({left} {world.choice('+-*//')} {right})"
    extreme = world.choice(("min", "max", "fmin", "fmax"))
    return world.choice(
        (
            f"(-{left})",
            f"std::sqrt(std::abs({left}))",
            f"static_cast<{kind}>({left})",
            f"std::{extreme}({kind}({left}), {kind}({right}))",
            f"(bias % 2 == 0 ? {left} : {right})",
        )
    )


def reducer(world: World, value: str) -> tuple[Lines, str, str]:
    """The code before a kernel, its attribute, and the update in its body."""
    total, kind = world.name("real"), world.choice(TYPES)
    operation = world.choice(("sum", "sum", "max", "min"))
    start = expression(world, 1) if operation != "sum" and world.chance(0.2) else "7"
    before = [f"{kind} {total} = {start};"]
    if operation == "sum" and "running" not in value and world.use("running-sum", 0.3):
        before, total, kind = [], "running", "double"
    term = f"{kind}(({value}) % 16)"
    world.reals.append(total)
    if operation != "sum":
        return (
            before,
            f"weft::{operation}({total})",
            f"{total} = std::{operation}({total}, {term});",
        )
    exact = ", weft::reproducible" * world.use("reproducible", 0.15)
    return before, f"weft::sum({total}){exact}", f"{total} += {term};"


def call(world: World) -> Lines:
    """A function that takes a real number, and may return a sum."""
    name, kind, to = world.name("scale"), world.choice(TYPES), world.choice(world.names)
    count = str(HALO) if world.use("no-trips", 0.1) else "n"
    cell = to.element("i", "to")
    body = [f"{cell} = small<T>(bits_of({cell}) + real_bits(factor));"]
    lines, attributes = ["factor = 1 / factor;"] * world.chance(0.2), "weft::parallel"
    if sums := world.chance(0.6):
        lines.append("R total = 1;")
        attributes += ", weft::sum(total)"
        body.append(f"total += R(bits_of({cell}) % 16);")
    lines += braced(f"[[{attributes}]] for (int i = {HALO}; i < m; ++i)", body)
    lines += [f"return {world.choice(('total', 'std::sqrt(total)', 'total / factor'))};"] * sums
    head = f"{'R' if sums else 'void'} {name}(const To &to, R factor, int m)"
    world.functions += braced(f"template <class R, class To> {head}", lines)
    first, second = (
        f"{name}<{kind}>({to.variable}, {expression(world, 1)}, {count})" for _ in range(2)
    )
    if not sums:
        return [f"{first};"]
    if world.use("call-in-call", 0.2):
        first = f"{name}<{world.choice(TYPES)}>({to.variable}, {first}, n)"
    elif world.use("two-calls", 0.2):
        first += f" / {second}"
    world.reals.append(world.name("real"))
    return [f"const auto {world.reals[-1]} = {first};"]


def host_code(world: World) -> Lines:
    value, name = expression(world, world.choice((1, 2, 2, 4))), world.name("real")
    # It makes the whole function wait, so it is rare.
    if world.use("real-decltype", 0.02):
        world.reals.append(name)
        first = f"{name}_first"
        return [f"auto {first} = {value};", f"decltype(auto) {name} = {first};", f"++{first};"]
    if world.use("real-gathered", 0.05):
        world.reals.append(name)
        loop = "[[weft::parallel]] for (int i = 0; i < 33000; ++i)"
        return [f"double {name} = 1;", *braced(loop, [f"[[weft::atomic]] {name} += i % 3;"])]
    kind = world.choice((*TYPES, "const double", "auto"))
    declarations = (
        ("real-declared", f"{kind} {name} = {value};"),
        (
            "real-declared",
            f"{world.choice(TYPES)} {name}_first = 2, {name}({name}_first * {value});",
        ),
        ("real-address", f"double {name} = {value}, *{name}_at = &{name}; *{name}_at += 1;"),
    )
    others = (
        ("real-assigned", f"carried {world.choice(('=', '+=', '/='))} {value};"),
        ("real-tested", f"if ({value} > 9) ++bias;"),
        ("real-read", f"gain += real_bits(carried = {value});"),
    )
    feature, line = world.choice((*declarations[:2], *declarations, *others))
    world.use(feature)
    if (feature, line) in declarations:
        world.reals.append(name)
    return [line]
