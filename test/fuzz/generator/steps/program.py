"""Whole programs. Each kernel writes buffers that it reads only at the element that it writes."""

from ..nests.program import LIBRARY
from ..writing import MAIN, Lines, Program, braced
from . import reals
from .calls import call
from .world import BUFFERS, HALO, World


def header(world: World) -> tuple[str, str]:
    """The loops, and the subscript of an iteration's own cell."""
    i, j = ("k", "m") if world.use("other-counter", 0.2) else ("i", "j")
    bound = "n - 1" if world.use("other-range", 0.08) else "n"
    loops = f"for (int {i} = {HALO}; {i} < {bound}; ++{i})"
    if world.rank == 1:
        return loops, i
    return f"for (int {j} = 1; {j} < rows; ++{j}) {loops}", f"{j} * ld + {i}"


def kernel(world: World) -> Lines:
    loops, own = header(world)
    target = world.choice(world.names)
    others = [name for name in world.names if name.buffer != target.buffer]

    def load() -> str:
        if world.chance(0.2):
            return target.element(own)
        shifts = (" - 1", " + 2", " - ld" if world.rank == 2 else " + 1")
        index = own + (world.choice(shifts) if world.use("stencil", 0.15) else "")
        if world.use("indirect", 0.04):
            index = f"table[({own}) % 8] % {HALO}"
        return world.choice(others).element(index)

    value = f"bits_of({load()}) * 3 + bits_of({load()}) + {world.choice(world.scalars)}"
    if world.reals and world.chance(0.8):
        value += f" + real_bits({reals.expression(world, 0)})"
    body = [f"if (bits_of({load()}) % 5 == 0) continue;"] * world.use("continue", 0.15)
    if world.rank == 1 and world.use("inner-loop", 0.15):
        row = world.choice(others).element("at")
        body += ["u32 row = 0;", f"const int last = std::min({own} + {own} % 5, n);"]
        body.append(f"for (int at = {own}; at < last; ++at) row += bits_of({row});")
        value += " + row"
    lines: Lines = []
    attributes = "weft::parallel" + ", weft::collapse(2)" * (world.rank == 2)
    if world.chance(0.75):
        body.append(f"{target.element(own)} = small<T>({value});")
    if world.reals and world.use("real-reducer", 0.6):
        lines, attribute, update = reals.reducer(world, value)
        attributes += f", {attribute}"
        body.append(update)
    if not body or world.use("reducer", 0.3):
        total = world.name("total")
        lines.append(f"u32 {total} = {world.choice(('0', '1', 'gain'))};")
        forms = (("sum", "{0} += {1};"), ("max", "{0} = std::max({0}, {1});"))
        reducer, update = world.choice(forms)
        attributes += f", weft::{reducer}({total})"
        body.append(update.format(total, f"u32({value})"))
        world.scalars.append(total)
    text = braced(f"[[{attributes}]] {loops}", body)
    if world.use("guard", 0.2):
        text = braced(f"if ({world.choice(world.scalars)} % 3 != 0)", text)
    return lines + text


def host_code(world: World) -> Lines:
    cell = world.choice(world.names).element(str(HALO))
    scalar = world.choice(world.scalars)
    feature, line = world.choice(
        (
            ("host-scalar", f"gain = {scalar} * 5 + 1;"),
            ("host-scalar", "++bias;"),
            ("host-pointer", f"*hidden = {scalar} + 7;"),
            ("host-lambda", "retune();"),
            ("host-read", f"gain += bits_of({cell});"),
            ("host-write", f"{cell} = small<T>({scalar});"),
        )
    )
    world.use(feature)
    return [line]


def program(seed: int) -> Program:
    world = World(seed)
    rows, n = 9 if world.rank == 2 else 0, world.width + HALO
    world.functions.append(f"using T = {world.choice(('u32', 'u64', 'double'))};")
    lines = [f"const int n = opaque({n}), rows = opaque({rows}), ld = n + opaque({HALO});"]
    lines += [f"const int cells = (rows + 1) * ld + {HALO};", "u32 gain = 3, bias = 1;"]
    for buffer in range(BUFFERS):
        lines.append(f"const weft::Array<T> buffer{buffer}(cells);")
        lines += [f"fill_cells(buffer{buffer}, {buffer});", world.declare_name(buffer, 0)]
    while world.use("aliased", 0.25):
        lines.append(world.declare_name(world.randrange(BUFFERS), world.randint(0, HALO)))
    step = []
    calls = world.choice((0, 0.5, 0.9)) * (world.rank == 1)
    for _ in range(world.randint(2, 5)):
        step += call(world) if world.use("call", calls) else kernel(world)
        step += host_code(world) if world.chance(0.2) else []
        while world.reals and world.chance(0.6):
            is_call = world.use("real-call", 0.4)
            step += reals.call(world) if is_call else reals.host_code(world)
    step += [f"bias += {total};" for total in world.scalars[2:]]
    lines += ["double carried = 1.5, running = 0;"] * bool(world.reals)
    lines += ["u32 *const hidden = &gain;"] * ("host-pointer" in world.features)
    lines += ["const auto retune = [&] { gain += bias; };"] * ("host-lambda" in world.features)
    lines += braced("for (int step = 0; step < 3; ++step)" * world.use("time-loop", 0.6), step)
    lines += [f'report("{buffer}", hash_of(buffer{buffer}));' for buffer in range(BUFFERS)]
    lines.append('report("scalars", mix(gain, bias));')
    lines += [f'report("{real}", real_bits({real}));' for real in world.reals[:2]]
    text = world.functions + braced("void run()", world.shadows + lines)
    return Program(seed, {MAIN: text}, frozenset(world.features), library=LIBRARY)
