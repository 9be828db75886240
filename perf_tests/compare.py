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


def fault(case: Case, builds: list[Build]) -> str:
    """Why the times of this case cannot be compared; empty if they can."""
    for build in builds:
        if case not in build.cases:
            return f"{build.title()} lacks it"
        if build.cases[case].error:
            return f"{build.title()} failed: {build.cases[case].error}"
    expected = builds[0].cases[case].checksums[0]
    if expected == 0 or not math.isfinite(expected):
        return f"{builds[0].title()}'s checksum is {expected}"
    for build in builds:
        for checksum in build.cases[case].checksums:
            if not math.isclose(checksum, expected, rel_tol=TOLERANCE):
                return (f"{build.title()}'s checksum is {checksum!r}, "
                        f"not {expected!r}")
    return ""


def print_table(cases: list[Case], kokkos: Build, cohort: Build) -> None:
    print(f"| Case | Size | {kokkos.title()}, us | {cohort.title()}, us "
          "| Ratio |\n|---|---|--:|--:|--:|")
    for sizes in sorted({case.sizes for case in cases}):
        ratios = []
        for case in (case for case in cases if case.sizes == sizes):
            before = kokkos.cases[case].median()
            after = cohort.cases[case].median()
            ratios.append(before / after)
            print(f"| {case.name} | {case.size.replace('x', ' x ')} "
                  f"| {before:.1f} | {after:.1f} | {ratios[-1]:.2f} |")
        print(f"| **Geometric mean, {sizes} sizes** | {len(ratios)} cases "
              f"| | | **{statistics.geometric_mean(ratios):.2f}** |")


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

    faults = {case: fault(case, [kokkos, cohort]) for case in kokkos.cases}
    print(f"{hardware(cohort)}. Wall clock, median of rounds: "
          f"{arguments.rounds}.\n")
    print_table([case for case in faults if not faults[case]], kokkos, cohort)
    for case, reason in faults.items():
        if reason:
            print(f"\n**FAILED** {'/'.join(case)}: {reason}")
    alone = ["/".join(case) for case in cohort.cases if case not in faults]
    if alone:
        print(f"\nOnly in {cohort.title()}, not compared: {', '.join(alone)}")
    return 1 if any(faults.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
