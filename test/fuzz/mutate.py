#!/usr/bin/env python3
"""Damages the test programs at random, and gives them to weftc.

weftc must not crash, hang or report an internal error. It must write nothing when it refuses. If it
accepts a file that the C++ compiler accepts too, that compiler must accept the output.
"""

import argparse
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))

from weft_tools import ROOT
from weft_tools.process import CORES, Failure, attempt, exit_with, in_parallel, output_of
from weft_tools.programs import Program, find_programs
from weft_tools.tally import Tally
from weft_tools.toolchain import CXX, Toolchain

SECONDS = 60
ATTRIBUTE = r"\[\[weft::(?:[^\[\]]|\[[^\]]*\])*\]\]"
NAME = r"\b[a-z]\w*\b(?![(:<.])"

# The words of a family may replace one another.
FAMILIES = [
    ["parallel", "teams", "threads", "lanes", "single", "spmd", "atomic"],
    ["sum", "prod", "min", "max", "bxor", "land", "scan", "minloc", "reduce"],
    ["int", "long", "unsigned", "float", "double", "bool", "auto", "char"],
    [" += ", " -= ", " *= ", " /= ", " |= ", " = "],
    [" < ", " <= ", " > ", " >= ", " != ", " == "],
]
MODIFIERS = ["collapse(2)", "collapse(9)", "dynamic", "dynamic(3)", "host", "reproducible"]
STATEMENTS = ["break;", "continue;", "return;", "throw 1;", "static int n = 0; ++n;", "new int;"]
WRAPPERS = ["{{ {} }}", "if (true) {}", "do {{ {} }} while (false);", "[&] {{ {} }}();"]


class Mutant:
    """Edits are drawn towards annotated loops, and most leave the text valid C++."""

    def __init__(self, text: str, random: Random) -> None:
        self.text = text
        self.random = random

    def near_attribute(self, pattern: str) -> re.Match[str] | None:
        anchors = [match.start() for match in re.finditer(ATTRIBUTE, self.text)] or [0]
        start = self.random.choice(anchors)
        matches = list(re.compile(pattern, re.MULTILINE).finditer(self.text, start, start + 500))
        return self.random.choice(matches) if matches else None

    def replace(self, pattern: str, replacement: Callable[[str], str]) -> None:
        if match := self.near_attribute(pattern):
            self.text = (
                self.text[: match.start()] + replacement(match[0]) + self.text[match.end() :]
            )

    def borrowed(self, pattern: str) -> str:
        match = self.near_attribute(pattern)
        return match[0] if match else ""

    def edit(self) -> None:
        choose = self.random.choice
        family = choose(FAMILIES)
        words = [rf"\b{word}\b" if word.isalpha() else re.escape(word) for word in family]
        line = r"^ +[^\n{}]*;$"
        edits: list[tuple[str, Callable[[str], str]]] = [
            ("|".join(words), lambda _: choose(family)),
            ("|".join(words), lambda _: choose(family)),
            (NAME, lambda _: self.borrowed(NAME)),
            (ATTRIBUTE, lambda _: choose(["", self.borrowed(ATTRIBUTE)])),
            (ATTRIBUTE, lambda old: f"{old[:-2]}, weft::{choose(MODIFIERS)}]]"),
            (r"\bfor\b", lambda old: f"[[weft::{choose(FAMILIES[0][:4])}]] {old}"),
            (line, lambda old: f"[[weft::atomic]] {old}"),
            (line, lambda old: choose(["", f"{old} {self.borrowed(line)}"])),
            (line, lambda old: f"{{ {old} {choose(STATEMENTS)} }}"),
            (line, lambda old: choose(WRAPPERS).format(old)),
            (line, lambda old: f"#define WRAPPED(...) __VA_ARGS__\nWRAPPED({old})"),
            (r"[\[\](){},;]", lambda _: ""),
        ]
        self.replace(*choose(edits))


def check(tools: Toolchain, source: Path, flags: list[str]) -> str:
    """Returns what became of the file, or raises a Failure."""
    output = source.with_suffix(".out.cpp")
    done = attempt(tools.translate(source, output, flags), seconds=SECONDS)
    if done.returncode not in (0, 1) or "internal error" in done.stderr:
        raise Failure(f"weftc: exit {done.returncode}\n{done.stderr[-600:]}")
    if done.returncode == 1:
        if output.exists() or "error" not in done.stderr:
            raise Failure("weftc refused it, but wrote an output or gave no error")
        return "refused"
    if tools.mode.suffix != ".cpp":
        return "accepted"
    syntax = [CXX, "-fsyntax-only", "-w", *flags]
    try:
        output_of([*syntax, output, *tools.cflags])
    except Failure:
        if attempt([*syntax, source, *tools.source_flags]).returncode == 0:
            raise
        return "valid only for Clang"
    return "accepted and compiled"


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("paths", nargs="*", type=Path, default=[ROOT / "test/programs"], help="programs or folders")
    add("--seed", type=int, default=0, help="of the first mutant")
    add("--count", type=int, default=20)
    add("--prefix", type=Path, default=ROOT / "build", help="a Weft installation or build")
    add("--backend", default="openmp", choices=("openmp", "pthreads", "separate", "cuda", "hip"))
    add("--keep", type=Path, help="copy each mutant that fails into this folder")
    add("-j", "--jobs", type=int, default=CORES)
    arguments = parser.parse_args()
    tools = Toolchain(arguments.prefix, arguments.backend)
    programs = [
        program
        for program in find_programs(arguments.paths)
        if not program.directive("includes") and not program.directive("backends")
    ]
    tally = Tally()

    def try_mutant(seed: int) -> str:
        random = Random(seed)
        program: Program = random.choice(programs)
        mutant = Mutant(program.source.read_text(errors="replace"), random)
        for _ in range(random.choice([1, 1, 1, 2])):
            mutant.edit()
        flags = [f"-I{program.source.parent}", *program.directive("compile-flags")]
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, f"mutant_{seed}.cpp")
            source.write_text(mutant.text)
            try:
                outcome = check(tools, source, flags)
            except Failure as failure:
                tally.failed(f"mutant {seed} of {program.name}", str(failure))
                if arguments.keep:
                    arguments.keep.mkdir(parents=True, exist_ok=True)
                    shutil.copy(source, arguments.keep)
                return "failed"
        tally.passed()
        return outcome

    seeds = range(arguments.seed, arguments.seed + arguments.count)
    outcomes = Counter(in_parallel(try_mutant, seeds, arguments.jobs))
    print(", ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items())))
    return tally.finish()


if __name__ == "__main__":
    exit_with(main)
