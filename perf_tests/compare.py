#!/usr/bin/env python3
"""Run two builds of cohort_bench in turn and print their times as Markdown.

Exits with status 1 if a case fails, or if the builds' checksums disagree.
"""

import argparse
import json
import math
import platform
import re
import shlex
import shutil
import statistics
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

# Above the rounding of a reordered sum, and below one lost term in 2^26.
TOLERANCE = 1e-10


class Case(NamedTuple):
    name: str
    sizes: str  # "table" or "untuned"
    size: str


@dataclass
class Samples:
    microseconds: list[float] = field(default_factory=list)
    checksums: list[float] = field(default_factory=list)
    error: str = ""

    def median(self) -> float:
        return statistics.median(self.microseconds)


@dataclass
class Build:
    """One benchmark program, and what its runs have reported so far."""

    command: list[str]
    context: dict[str, str] = field(default_factory=dict)
    cases: dict[Case, Samples] = field(default_factory=dict)

    def run(self, flags: list[str]) -> None:
        command = [*self.command, *flags, "--benchmark_format=json"]
        try:
            done = subprocess.run(command, capture_output=True, text=True)
        except OSError as error:
            sys.exit(f"cannot run {shlex.join(command)}: {error.strerror}")
        if done.returncode != 0:
            sys.exit(f"{shlex.join(command)} ended with status "
                     f"{done.returncode}:\n{done.stderr}")
        report = json.loads(done.stdout)
        self.context = report["context"]
        for row in report["benchmarks"]:
            if row["run_type"] != "iteration":
                continue
            case = Case(*row["name"].split("/")[:3])
            samples = self.cases.setdefault(case, Samples())
            if row.get("error_occurred"):
                samples.error = row["error_message"]
            else:
                samples.microseconds.append(row["real_time"])
                samples.checksums.append(row["checksum"])

    def title(self) -> str:
        library, team_size = self.context["library"], self.context["team_size"]
        if team_size == "AUTO":
            return library
        return f"{library} (teams of {team_size})"


def hardware(build: Build) -> str:
    space = build.context["execution_space"]
    if space == "Cuda" and shutil.which("nvidia-smi"):
        cards = subprocess.check_output(
            ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"],
            text=True)
        return f"{space} on {' or '.join(sorted(set(cards.splitlines())))}"
    if space not in ("Serial", "OpenMP"):
        return f"{space} on an unnamed card"
    model = re.search(r"model name\s*: (.*)",
                      Path("/proc/cpuinfo").read_text())
    cpu = model[1] if model else platform.machine()
    return f"{space} on {cpu}, threads: {build.context['concurrency']}"


class Pair(NamedTuple):
    """A case of Cohort's, and what it is compared with."""

    case: Case
    reference: Samples
    cohort: Samples | None

    def fault(self) -> str:
        """Why the times cannot be compared; empty if they can."""
        if self.cohort is None:
            return "Cohort lacks it"
        if error := self.reference.error or self.cohort.error:
            return error
        expected = self.reference.checksums[0]
        if expected == 0 or not math.isfinite(expected):
            return f"the reference's checksum is {expected}"
        for checksum in self.reference.checksums + self.cohort.checksums:
            if not math.isclose(checksum, expected, rel_tol=TOLERANCE):
                return f"a checksum is {checksum!r}, not {expected!r}"
        return ""


def print_table(pairs: list[Pair], reference: str, cohort: str) -> None:
    print(f"\n| Case | Size | {reference}, us | {cohort}, us "
          "| Ratio |\n|---|---|--:|--:|--:|")
    for sizes in sorted({pair.case.sizes for pair in pairs}):
        ratios = []
        for case, other, ours in pairs:
            if case.sizes != sizes or ours is None:
                continue
            ratios.append(other.median() / ours.median())
            print(f"| {case.name} | {case.size.replace('x', ' x ')} "
                  f"| {other.median():.1f} | {ours.median():.1f} "
                  f"| {ratios[-1]:.2f} |")
        print(f"| **Geometric mean, {sizes} sizes** | {len(ratios)} cases "
              f"| | | **{statistics.geometric_mean(ratios):.2f}** |")


def pair_up(kokkos: Build, cohort: Build) -> dict[str, list[Pair]]:
    """By reference: Kokkos, or the WAY of a case that is named CASE.WAY."""
    pairs = {kokkos.title(): [Pair(case, samples, cohort.cases.get(case))
                              for case, samples in kokkos.cases.items()]}
    for case, samples in cohort.cases.items():
        name, _, way = case.name.partition(".")
        if way and case not in kokkos.cases:
            plain = case._replace(name=name)
            pairs.setdefault(way, []).append(
                Pair(plain, samples, cohort.cases.get(plain)))
    return pairs


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for library in ("Kokkos", "Cohort"):
        parser.add_argument(
            library.lower(), type=shlex.split,
            help=f"the {library} build, with any flags of its own: "
                 "'DIR/cohort_bench --team_size=128'")
    parser.add_argument("--rounds", type=int, default=3,
                        help="runs of each build (default: 3)")
    parser.add_argument("--filter", default=".", metavar="REGEX",
                        help="run only the cases that match: 'row_dot/table'")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be 1 or more")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    builds = kokkos, cohort = Build(arguments.kokkos), Build(arguments.cohort)
    for number in range(1, arguments.rounds + 1):
        # Each goes first in turn, so that a drifting clock favours neither.
        for build in builds if number % 2 else reversed(builds):
            print(f"round {number} of {arguments.rounds}: "
                  f"{shlex.join(build.command)}", file=sys.stderr, flush=True)
            build.run([f"--benchmark_filter={arguments.filter}"])
        if number == 1 and len({hardware(build) for build in builds}) > 1:
            sys.exit(f"not comparable: {hardware(kokkos)}; {hardware(cohort)}")

    print(f"{hardware(cohort)}. Wall clock, median of rounds: "
          f"{arguments.rounds}.")
    failed = False
    for reference, pairs in pair_up(kokkos, cohort).items():
        print_table([pair for pair in pairs if not pair.fault()], reference,
                    cohort.title())
        for pair in filter(Pair.fault, pairs):
            print(f"\n**FAILED** {'/'.join(pair.case)} against {reference}: "
                  f"{pair.fault()}")
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
