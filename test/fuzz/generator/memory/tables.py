"""Steps in which a raw pointer leads to a table whose end the launch must find."""

from ..writing import Lines, braced
from .world import World


def skip_gaps(world: World) -> Lines:
    """A raw pointer leads to a table with nonsense in the entries that the kernel avoids."""
    count, period = world.choice((5, 40, 3000)), world.choice((2, 3, 7))
    home = world.pick(
        {
            "gaps-on-stack": f"u32 *own[{count}];",
            "gaps-in-static": f"static u32 *own[{count}];",
            "gaps-on-heap": f"std::vector<u32 *> own({count});",
            "gaps-in-thread": f"static thread_local u32 *own[{count}];",
            "gaps-in-mapping": f"static u32 **const own = mapped<u32 *>({count});",
        }
    )
    # The launch can compute only the first.
    origin = world.choice((0, 0, count // 2, count - 1))
    entry = world.choice((f"table[i - {origin}]", "table[order[i]]"))
    nonsense = world.choice(("1", "0x123456780000", "~std::uintptr_t{0}", "0x4009000000000000"))
    lines = [
        home,
        f"std::vector<u32> cells({count}, 2);",
        f"std::vector<int> order({count});",
        *braced(
            f"for (int i = 0; i < {count}; ++i)",
            [
                f"own[i] = i % {period} == 1 ? reinterpret_cast<u32 *>({nonsense}) : &cells[i];",
                f"order[i] = i - {origin};",
            ],
        ),
        f"u32 *const *const table = &own[{origin}];",
        "const u32 *const first = cells.data();",
        "u32 total = 0;",
        "[[weft::parallel, weft::sum(total)]]",
        *braced(
            f"for (int i = 0; i < {count}; ++i)",
            [f"if (i % {period} != 1) total += u32({entry} - first) + ++*{entry};"],
        ),
        world.report("total + cells.back()"),
    ]
    return braced("", lines)


def keep_numbers(world: World) -> Lines:
    """Integers that are addresses lie on both sides of a table, and a kernel reads them."""
    count = world.choice((3, 40, 3000))
    members = f"std::uintptr_t before[{count}]; u32 *own[{count}]; std::uintptr_t after[{count}];"
    home = world.pick(
        {
            "keys-on-stack": members,
            "keys-in-local": "Pool pool; auto &[before, own, after] = pool;",
            "keys-in-static": "static Pool pool; auto &[before, own, after] = pool;",
            "keys-on-heap": "std::vector<Pool> pool(1); auto &[before, own, after] = pool[0];",
            "keys-in-mapping": "auto &[before, own, after] = *mapped<Pool>(1);",
        }
    )
    at = world.choice(("i", "order[i]"))
    entry = f"*table[{world.choice(('i', 'order[i]'))}]"
    keys = f"u32(low[{at}] == key[0]) + u32(high[{at}] == key[0])"
    kernels = world.choice(([f"{entry} + {keys}"], [entry, keys, entry, keys]))
    lines = [
        f"struct Pool {{ {members} }};",
        home,
        f"std::vector<u32> cells({count}, 2);",
        f"std::vector<int> order({count});",
        "std::vector<std::uintptr_t> key(1);",
        "store_key(key.data(), cells.data());",
        *braced(
            f"for (int i = 0; i < {count}; ++i)",
            [
                "own[i] = &cells[i];",
                # An address that touches the table could make the launch throw.
                f"before[i] = after[i] = i % {count - 1} == 0 ? 7 : key[0];",
                f"order[i] = {count - 1} - i;",
            ],
        ),
        "u32 *const *const table = own;",
        "const std::uintptr_t *const low = before, *const high = after;",
        "u32 total = 0;",
    ]
    head = f"[[weft::parallel, weft::sum(total)]] for (int i = 0; i < {count}; ++i)"
    lines += [f"{head} total += {terms};" for terms in kernels]
    return braced("", [*lines, world.report("total")])


def share_pool(world: World) -> Lines:
    """Two tables, their rows and some indices lie in one allocation, in any order."""
    world.note("shared-pool")
    count, origin = world.choice((5, 40, 3000)), world.choice((0, 0, 1, 4))
    entry = world.choice(("i", "order[i]", "order[order[i]]"))
    # With unknown subscripts, the launch could not tell 64-bit indices from entries after them.
    index = world.choice(("int", "long")) if entry != "order[order[i]]" else "int"
    members = [f"u32 *one[{count}];", f"u32 *two[{count}];", f"{index} order[{count}];"]
    members.append(f"u32 cells[2][{count}];")
    world.shuffle(members)
    fill = [
        "pool.one[i] = &pool.cells[0][i];",
        "pool.two[i] = &pool.cells[1][i];",
        f"pool.order[i] = {count - 1} - i;",
    ]
    row = f"table[{entry} - {origin}]"
    kernel = [
        f"u32 *const *const table = (pass == 1 ? pool.two : pool.one) + {origin};",
        "[[weft::parallel, weft::sum(total)]]",
        f"for (int i = 0; i < {count}; ++i) total += u32({row} - first) + ++*{row};",
    ]
    lines = [
        f"struct Pool {{ {' '.join(members)} }};",
        "std::vector<Pool> owner(1);",
        "Pool &pool = owner[0];",
        *braced(f"for (int i = 0; i < {count}; ++i)", fill),
        f"const {index} *const order = pool.order;",
        "const u32 *const first = pool.cells[0];",
        "u32 total = 0;",
        *braced("for (int pass = 0; pass < 3; ++pass)", kernel),
        world.report("total"),
    ]
    return braced("", lines)


def leave_stale_entries(world: World) -> Lines:
    """The spare entries of a graph's tables point into its other tables and its keys."""
    world.note("stale-entries")
    count = world.choice((3, 20, 300))
    key = world.choice(("int", "long"))
    other = f"(i * {world.randrange(1, 50)} + k) % {count}"
    stale = f"k % 2 ? static_cast<void *>(&links[{other}][k % 3]) : keys[{other}].data()"
    fill = [
        f"for (int k = 0; k < 3; ++k) links[i][k] = &nodes[{other}];",
        f"for (int k = 3; k < 8; ++k) links[i][k] = static_cast<Vertex *>({stale});",
        # So do the keys that the kernel does not read.
        "std::memcpy(&keys[i][2], &reinterpret_cast<u8 &>(links[i][3]), 2 * sizeof(void *));",
        "nodes[i] = {links[i].data(), keys[i].data(), 3};",
    ]
    body = [
        "const Vertex *const next = first[i].links[k]->links[k];",
        "total += u32(next - first) + u32(next->keys[k % 2] + first[i].keys[k / 2]);",
    ]
    lines = [
        f"struct Vertex {{ Vertex **links; {key} *keys; int count; }};",
        f"std::vector<Vertex> nodes({count});",
        f"std::vector<std::vector<Vertex *>> links({count}, std::vector<Vertex *>(8));",
        f"std::vector<std::vector<{key}>> keys({count}, std::vector<{key}>(8, 5));",
        *braced(f"for (int i = 0; i < {count}; ++i)", fill),
        "const Vertex *const first = nodes.data();",
        "u32 total = 0;",
        "[[weft::parallel, weft::sum(total)]]",
        *braced(
            f"for (int i = 0; i < {count}; ++i)",
            braced("for (int k = 0; k < first[i].count; ++k)", body),
        ),
        world.report("total"),
    ]
    return braced("", lines)


def reuse_pool(world: World) -> Lines:
    """A table's unused first entries are an older table, whose rows lay where it now goes on."""
    world.note("reused-pool")
    count = world.choice((8, 600, 40000))
    old, first = count // world.choice((2, 4, 8)), count - count // world.choice((2, 4))
    fill = f"pool.own[i] = i < {old} ? rows + i : i < {first} ? nullptr : &pool.cells[i]"
    lines = [
        f"struct Pool {{ u32 *own[{count}]; u32 cells[{count}]; }};",
        world.choice(("std::vector<Pool> owner(1);", "static Pool owner[1];")),
        "Pool &pool = owner[0];",
        f"u32 *const rows = reinterpret_cast<u32 *>(pool.own + {old});",
        f"for (int i = 0; i < {count}; ++i) {fill};",
        f"std::vector<int> order({count - first}, {first});",
        f"order.back() = {count - 1};",
        "u32 *const *const table = pool.own;",
        "const u32 *const start = pool.cells;",
        "u32 total = 0;",
        "[[weft::parallel, weft::sum(total)]]",
        "for (const int at : order) total += u32(table[at] - start);",
        world.report("total"),
    ]
    return braced("", lines)


def pad_with_old_pointers(world: World) -> Lines:
    """Short rows lie where a longer table did, and their words keep the rest of its pointers."""
    world.note("stale-padding")
    count, length = world.choice((6, 100, 3000)), world.choice((1, 2, 3))
    kind = world.choice(("u8", "unsigned short")) if length == 1 else "u8"
    step = [
        f"auto **const rows = reinterpret_cast<{kind} **>(pool.data());",
        "std::vector<int> order(n);",
        *braced(
            "for (int i = 0; i < n; ++i)",
            [
                f"rows[i] = reinterpret_cast<{kind} *>(rows + n + i);",
                # They make a live address, as any others may.
                "const void *const own = rows + i;",
                f"std::memcpy(rows[i], own, {length} * sizeof **rows);",
                f"for (int k = 0; k < {length}; ++k) total -= rows[i][k];",
                "order[i] = n - 1 - i;",
            ],
        ),
        "[[weft::parallel, weft::sum(total)]]",
        f"for (const int at : order) for (int k = 0; k < {length}; ++k) total += rows[at][k];",
    ]
    lines = [
        f"std::vector<u8> pool({count * 16 + 8 * world.randrange(9000)});",
        "u32 total = 0;",
        *braced(f"for (const int n : {{{count}, {count // 2}}})", step),
        world.report("total"),
    ]
    return braced("", lines)
