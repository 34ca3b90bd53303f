"""Whole programs: a random series of steps, and then a hash of all that is left."""

from collections.abc import Sequence
from pathlib import Path

from ..writing import MAIN, Lines, Program, braced
from . import host, kernels, names, pointers, storage, tables
from .world import Step, World

LIBRARY = Path(__file__).with_name("library.hpp")
MOST_BLOCKS = 6

Steps = Sequence[tuple[float, Step]]

# These declare nothing and free nothing, so a loop may repeat them.
REPEATABLE: Steps = (
    (4, kernels.own_kernel),
    (4, kernels.library_kernel),
    (2, host.peek),
    (2, host.poke),
    (2, host.sweep),
    (1.5, host.copy),
    (1, host.array_call),
    (0.7, kernels.temporary),
    (0.6, kernels.threads),
    (0.7, names.set_gain),
    (5, pointers.use_table),
    (5, pointers.use_structure),
)
ALLOCATING: Steps = (
    (0.5, storage.allocate),
    (0.5, storage.swap),
    (0.5, storage.duplicate),
    (0.3, kernels.time_steps),
    (0.3, pointers.link_after_device_pointer),
    (0.3, pointers.replace_holder),
    (0.5, tables.skip_gaps),
    (0.5, tables.keep_numbers),
    (0.3, tables.reuse_pool),
    (0.3, tables.pad_with_old_pointers),
    (0.5, tables.share_pool),
    (0.3, tables.leave_stale_entries),
    (0.3, pointers.meet_constant),
    (0.3, pointers.redirect_to_variable),
)


def some_step(world: World, steps: Steps) -> Lines:
    while not (lines := world.weighted(steps)(world)):
        pass
    return lines


def repeat(world: World) -> Lines:
    body = [line for _ in range(world.randint(2, 4)) for line in some_step(world, REPEATABLE)]
    return braced(f"for (int pass = 0; pass < {world.randint(2, 4)}; ++pass)", body)


def conclusion(world: World) -> Lines:
    lines = [world.report(f"{access}hash()") for access in world.structures]
    for table in world.tables:
        places = f"places_on_host({pointers.arguments(table)}, {table.targets})"
        lines += [world.report(places)] * table.is_valid + storage.release(table.block)
    for block in world.blocks:
        lines.append(f'report("{block.owner}", read_cells({block.data}, {block.size}, 1));')
        lines += storage.release(block)
    return lines


def program(seed: int) -> Program:
    world = World(seed)
    steps = [*REPEATABLE, (2.5, repeat), (2.5, names.keep)]
    steps += [(1, storage.free_and_reuse), (1.2, storage.resize)]
    lines = [line for _ in range(world.randint(1, 3)) for line in storage.allocate(world)]
    lines += [line for _ in range(world.randint(0, 2)) for line in names.keep(world)]
    if world.chance(0.4):
        steps += [(1.5, pointers.link), (0.5, pointers.move_table)]
        lines += pointers.link(world)
    if world.chance(0.4):
        lines += pointers.build_structure(world)
    for _ in range(world.randint(8, 20)):
        lines += some_step(
            world, [*steps, *ALLOCATING] if len(world.blocks) < MOST_BLOCKS else steps
        )
    run = braced("void run()", lines + conclusion(world))
    return Program(
        seed, {MAIN: world.declarations + run}, frozenset(world.features), library=LIBRARY
    )
