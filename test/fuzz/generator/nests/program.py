"""Whole programs: one kernel, and a hash of each buffer."""

from pathlib import Path

from ..writing import MAIN, Lines, Program, braced
from .loops import nest
from .rows import nearest, row_recurrences, updates_in_a_nest
from .shapes import (
    contraction,
    convolution,
    histogram,
    long_sums,
    permutation,
    products_with_a_vector,
    row_tables,
    transposition,
)
from .world import NAMES, World

LIBRARY = Path(__file__).with_name("library.hpp")


def random_nest(world: World) -> Lines:
    kernel = nest(world)
    reports = [f'report("{name}", hash_of(buffer{k}));' for k, name in enumerate(NAMES)]
    if world.has_best:
        kernel.insert(0, "u32 best = 0, best_at = 0;")
        reports.append('report("best", mix(best, best_at));')
    return world.declarations() + kernel + reports


def program(seed: int) -> Program:
    world = World(seed)
    shape = world.weighted(
        (
            (16, random_nest),
            (3, contraction),
            (1, histogram),
            (1, transposition),
            (3, permutation),
            (2, convolution),
            (1, long_sums),
            (2, products_with_a_vector),
            (2, row_tables),
            (4, row_recurrences),
            (1, nearest),
            (2, updates_in_a_nest),
        )
    )
    world.use(shape.__name__)
    lines = ["u32 total = 0;", *shape(world), 'report("total", total);']
    text = braced("void run()", lines)
    return Program(seed, {MAIN: text}, frozenset(world.features), library=LIBRARY)
