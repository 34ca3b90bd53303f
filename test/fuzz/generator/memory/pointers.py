"""Steps on tables of pointers, and on structures that pointers hold together."""

from dataclasses import replace

from ..writing import Lines, braced
from .storage import new_block, release
from .world import Table, World

POINTER_BYTES = 8
STRUCTURES = {
    "nested-vectors": "Ragged<std::vector<u32>>",
    "vector-of-arrays": "Ragged<weft::Array<u32>>",
    "own-rows": "Ragged<Row>",
    "lists": "Lists",
    "tree": "Tree",
}


def arguments(table: Table) -> str:
    """Vectors and Arrays go by name, and the rest as a pointer, to save instantiations."""
    block = table.block
    by_name = block.kind.name in ("vector", "global-vector", "array")
    return f"{block.owner if by_name else f'&{block.whole().at(0)}'}, {block.size}"


def side(world: World, feature: str) -> str:
    return world.pick({f"{feature}-on-host": "on_host", f"{feature}-in-kernel": "in_kernel"})


def link(world: World) -> Lines:
    """Fills a new table, or an old one, whose entries may dangle by now."""
    odd = world.view()
    if (even := world.view_beside(odd)) is None:
        return []
    lines: Lines = []
    if not world.tables or world.chance(0.2):
        block, lines = new_block(world, min(world.size(POINTER_BYTES), 50000), "Pointer")
        world.tables.append(Table(block))
    table = world.tables[-1]
    table.targets, table.views = world.name("t"), (odd, even)
    table.bias = world.choice([0, 0, 0, 1, 1, -1])
    if table.bias:
        world.note("stored-past-the-end" if table.bias > 0 else "stored-before-the-start")
    lines.append(f"const Targets {table.targets}{{{odd.range}, {even.range}, {table.bias}}};")
    return [*lines, f"link_{side(world, 'link')}({arguments(table)}, {table.targets});"]


def link_after_device_pointer(world: World) -> Lines:
    """One kernel is given a device() pointer, and its neighbour stores host pointers."""
    count = min(world.size(), 50000)
    target = world.pick({"link-by-handle": "&cells[i]", "link-by-host-pointer": "on_host + i"})
    head = f"[[weft::parallel]] for (int i = 0; i < {count}; ++i)"
    lines = [
        f"const weft::Array<u32> cells({count});",
        "[[maybe_unused]] u32 *const on_host = cells.host().data();",
        "u32 *const on_device = cells.device();",
        f"std::vector<u32 *> table({count});",
        f"{head} on_device[i] = u32(i) + 3;",
        f"{head} table[i] = {target};",
        world.report("*table.back()"),
    ]
    return braced("", lines)


def replace_holder(world: World) -> Lines:
    """A kernel replaces what holds an address, and follows it under a second name."""
    holder, value, read = world.choice(
        (
            ("std::span<u32>", "cells", "seen[k][1] + u32(seen[k].size())"),
            ("u32 *", "cells.data()", "seen[k][1]"),
            ("std::pair<int, u32 *>", "{2, cells.data()}", "seen[k].second[seen[k].first]"),
        )
    )
    world.note("replaced-holder")
    lines = [
        f"using Holder = {holder};",
        f"std::vector<u32> earlier(3, 1), cells({world.choice((3, 3, 50, 9000))}, 7);",
        f"const Holder start = {value.replace('cells', 'earlier')};",
        f"std::vector<Holder> table({world.choice((1, 40, 5000))}, start);",
        f"const Holder other = {value};",
        "const Holder *const seen = table.data();",
        "u32 total = 0;",
        "[[weft::parallel, weft::sum(total)]]",
        *braced(
            "for (std::size_t k = 0; k < table.size(); ++k)",
            ["table[k] = other;", f"total += {read};"],
        ),
        world.report("total"),
    ]
    return braced("", lines)


def redirect_to_variable(world: World) -> Lines:
    """A kernel stores a variable's address, and writes beneath it under a second name."""
    target = world.choice(("const Grid", "Grid"))
    holder, value, grid = world.choice(
        (
            (f"{target} *", "&grid", "(*seen[k])"),
            (f"std::pair<int, {target} *>", "{2, &grid}", "(*seen[k].second)"),
            (f"std::span<{target}>", "{&grid, 1}", "seen[k][0]"),
        )
    )
    count = world.choice((1, 40, 20000))
    world.note("redirected-to-variable")
    lines = [
        "struct Grid { u32 *cells; };",
        f"using Holder = {holder};",
        f"std::vector<u32> earlier({count}, 1), cells({count}, 7);",
        f"{target} old{{earlier.data()}}, grid{{cells.data()}};",
        f"const Holder start = {value.replace('grid', 'old')};",
        f"std::vector<Holder> table({count}, start), spare = table;",
        f"const Holder *const seen = {world.choice(('table', 'table', 'spare'))}.data();",
        "[[weft::parallel]]",
        *braced(
            "for (std::size_t k = 0; k < table.size(); ++k)",
            [f"table[k] = {value};", f"{grid}.cells[k] += 50;"],
        ),
        world.report("cells.back() * 100 + earlier.back()"),
    ]
    return braced("", lines)


def meet_constant(world: World) -> Lines:
    """Each side of a comparison is the host's pointer or a constant. The launch may throw."""
    own = world.pick({"pointer-beside-constant": "cells.data()", "pointer-to-constant": "usual"})
    test = world.choice(
        (
            "u32(one == other)",
            "u32(std::equal_to<>()(one, other))",
            "u32(one + 1 == &other[1])",
            "u32(std::find(one, one + 3, 5U) - one)",
        )
    )
    body = [
        "const u32 *const one = i % 2 ? own[i] : usual, *const other = i % 3 ? own[i] : usual;",
        f"total += {test} + other[1];",
    ]
    loop = braced("for (int i = 0; i < 12; ++i)", body)
    lines = [
        "static constexpr u32 usual[] = {3, 5, 7};",
        "std::vector<u32> cells{5, 1, 2};",
        f"const std::vector<const u32 *> own(12, {own});",
        "u32 total = 0;",
        *braced("try", ["[[weft::parallel, weft::sum(total)]]", *loop]),
        *braced("catch (const weft::Error &)", ["if (own[0] != usual) throw;", *loop]),
        world.report("total"),
    ]
    return braced("", lines)


def valid_table(world: World) -> Table | None:
    tables = [table for table in world.tables if table.is_valid]
    return world.choice(tables) if tables else None


def use_table(world: World) -> Lines:
    if (table := valid_table(world)) is None:
        return []
    entries, given = table.block.whole(), arguments(table)
    one, other = (entries.at(world.index(entries)) for _ in range(2))
    form = world.choice(["follow", "follow", "places", "permute", "one-entry"])
    if form == "follow":
        return [f"follow_{side(world, form)}({given}, {table.bias}, {world.key()});"]
    if form == "places":
        return [world.report(f"places_{side(world, form)}({given}, {table.targets})")]
    world.note(form)
    if form == "permute":
        return [f"reverse_in_kernel({given});"]
    return [world.report(f"value_behind({one}, {table.bias})"), f"std::swap({one}, {other});"]


def move_table(world: World) -> Lines:
    """The pointers travel as bytes."""
    if (table := valid_table(world)) is None:
        return []
    world.note("moved-table")
    old = table.block
    new, lines = new_block(world, old.size, old.element)
    world.tables[world.tables.index(table)] = replace(table, block=new)
    mover = world.pick({"bytes-on-host": "std::memcpy", "bytes-in-kernel": "copy_bytes"})
    copy = f"{mover}({new.data}, {old.data}, {old.size} * sizeof(Pointer));"
    return [*lines, copy, *release(old)]


def node_count(world: World) -> int:
    return world.choice([1, 5, 40, 300, 700, 2500])


def build_structure(world: World) -> Lines:
    kind, name = world.pick(STRUCTURES), world.name("s")
    home = world.choice(["stack", "heap", "global"])
    lines = {"stack": [f"{kind} {name};"], "heap": [f"auto {name} = std::make_unique<{kind}>();"]}
    world.declarations += [f"{kind} {name};"] * (home == "global")
    world.structures.append(access := name + ("->" if home == "heap" else "."))
    return [*lines.get(home, []), f"{access}grow({node_count(world)}, {world.key()});"]


def use_structure(world: World) -> Lines:
    if not world.structures:
        return []
    access = world.choice(world.structures)
    calls = [
        (4, f"{access}update({world.key()});"),
        (2, f"{access}rearrange();"),
        (1, f"{access}grow({node_count(world)}, {world.key()});"),
        (1, f"{access}shrink({world.key()});"),
        (1, world.report(f"{access}find({world.key()})")),
        (0.5, world.report(f"{access}hash()")),
    ]
    return [world.weighted(calls)]
