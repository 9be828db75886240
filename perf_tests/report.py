#!/usr/bin/env python3
"""Write the tables and the chart of compare.py from its samples: report.py NAME.jsonl NAME"""

import statistics
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import chart
from samples import Case, Results, Way

SHAPES = "Shapes from programs"
NOT_SLOWER = 0.95
KOKKOS, PORTING = Way("kokkos"), Way("porting")
COLUMNS = [Way(library, precision) for library in ("porting", "direct")
           for precision in ("double", "float")]
COLUMN_TITLES = ["Unchanged, double", "Unchanged, float", "Direct, double", "Direct, float"]

Ratio = Callable[[Case], float | None]


def over(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top and bottom else None


def mean(cases: Iterable[Case], ratio: Ratio) -> float | None:
    values = list(filter(None, map(ratio, cases)))
    return statistics.geometric_mean(values) if values else None


def shown(ratio: float | None) -> str:
    if ratio is None:
        return ""
    return f"**{ratio:.2f}**" if round(ratio, 2) < NOT_SLOWER else f"{ratio:.2f}"


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.{0 if value >= 100 else 1 if value >= 1 else 3}f}"


def title_of(case: Case) -> str:
    return f"{case.name} {case.size.replace('x', '×')}"


def table(heading: str, titles: list[str], rows: list[list[str]]) -> list[str]:
    if not rows:
        return []
    rule = "|---" + "|--:" * (len(titles) - 1) + "|"
    return [f"\n## {heading}\n", f"| {' | '.join(titles)} |", rule,
            *(f"| {' | '.join(row)} |" for row in rows)]


class Report:
    def __init__(self, results: Results):
        self.results = results
        self.cases = [case for case in results.samples
                      if results.time(case, KOKKOS) and case.group != "Compiling"]
        self.cases.sort(key=lambda case: case.group)
        self.reference = [case for case in self.cases if case.is_reference]
        self.shapes = [case for case in self.cases if case.group == SHAPES]
        self.limit = max(
            (results.gigabytes_a_second(case, way) or 0 for case in self.cases
             if case.name in ("deep_copy", "copy_loop") and case.kind == "memory"
             for way in results.samples[case]), default=0)

    def gain(self, way: Way) -> Ratio:
        return lambda case: over(self.results.time(case, way._replace(library="kokkos")),
                                 self.results.time(case, way))

    def means(self) -> list[str]:
        sets = {"The reference cases": self.reference}
        for case in self.cases:
            sets.setdefault(case.group, []).append(case)
        for kind in ("launch", "cache", "memory", "untuned"):
            sets[f"All {kind} inputs"] = [case for case in self.cases if case.kind == kind]
        sets["All"] = self.cases
        rows = [[name, str(len(cases)), *(shown(mean(cases, self.gain(way))) for way in COLUMNS)]
                for name, cases in sets.items() if cases]
        gains = [list(filter(None, map(self.gain(way), self.cases))) for way in COLUMNS]
        rows.append(["The median case", "",
                     *(shown(statistics.median(each)) if each else "" for each in gains)])
        rows.append([f"Cases below {NOT_SLOWER}", "",
                     *(str(sum(round(gain, 2) < NOT_SLOWER for gain in each)) if each else ""
                       for each in gains)])
        return table("Geometric means", ["Cases", "Number", *COLUMN_TITLES], rows)

    def team_sizes(self) -> list[str]:
        time, best = self.results.time, self.results.best_explicit_time
        swept = [case for case in self.cases if best(case, "porting")]
        if not swept:
            return []

        def auto(library: str) -> Way:
            return Way(library, teams="auto-again")

        def against_best_kokkos(case: Case) -> float | None:
            if case not in swept:
                return self.gain(PORTING)(case)
            times = filter(None, [best(case, "kokkos"), time(case, auto("kokkos"))])
            return over(min(times, default=None), time(case, auto("porting")))

        def beside_best(way: Way) -> list[str]:
            slowdown = mean(swept, lambda case: over(time(case, way), best(case, "porting")))
            return [str(len(swept)), f"{slowdown:.2f}" if slowdown else ""]

        return table("Team sizes", ["Geometric mean of", "Cases", "Ratio"], [
            ["Kokkos at its best team size over Cohort's `AUTO`, reference cases",
             str(len(self.reference)), shown(mean(self.reference, against_best_kokkos))],
            ["`AUTO` over Cohort's best explicit size", *beside_best(auto("porting"))],
            ["`AUTO` with a work hint over the same", *beside_best(auto("direct"))],
            ["Tuned, after 49 launches, over the same",
             *beside_best(Way("porting", teams="tuned"))]])

    def compiling(self) -> list[str]:
        case = Case("Compiling", "one_kernel", "", "", False)
        kokkos = self.results.time(case, KOKKOS)
        rows = [[name, f"{time / 1e6:.2f}", shown(over(kokkos, time))]
                for name, library in (("Kokkos", "kokkos"), ("Unchanged", "porting"),
                                      ("Direct", "direct"))
                if (time := self.results.time(case, Way(library)))]
        return table("Compiling and linking one kernel", ["Library", "Seconds", "Ratio"], rows)

    def groups(self) -> list[str]:
        rows: dict[str, list[list[str]]] = {}
        for case in self.cases:
            speed = self.results.gigabytes_a_second(case, PORTING)
            share = over(speed, self.limit) if case.kind in ("memory", "untuned") else None
            rows.setdefault(case.group, []).append([
                title_of(case) + (" †" if case.is_reference else ""), case.kind,
                *(number(self.results.time(case, way)) for way in (KOKKOS, PORTING)),
                *(shown(self.gain(way)(case)) for way in COLUMNS), f"{share:.0%}" if share else ""])
        titles = ["Case", "Input", "Kokkos, µs", "Cohort, µs", *COLUMN_TITLES, "Of copy bandwidth"]
        return [line for group, each in rows.items() for line in table(group, titles, each)]

    def other_ways(self) -> list[str]:
        """The cases named CASE.WAY, each beside its CASE."""
        time = self.results.time
        rows = []
        for case in self.results.samples:
            plain = case.plain()
            other = case.name.partition(".")[2]
            if other:
                rows.append([title_of(plain), other.replace("_", " "),
                             number(time(plain, COLUMNS[2])),
                             *(shown(over(time(case, way), time(plain, way)))
                               for way in COLUMNS[2:])])
        titles = ["Case", "The other way", "Cohort, µs", "Double", "Float"]
        return table("Against other ways", titles, sorted(rows, key=lambda row: row[1]))

    def markdown(self, machine: str) -> str:
        lines = [f"# {machine}\n",
                 "Written by `perf_tests/compare.py`. A ratio is the other's time over Cohort's, "
                 "and losses are in bold.",
                 "Times are for unchanged source in double. † marks the reference cases."]
        if self.limit:
            lines.append(f"The best copy moves {self.limit:.0f} GB/s.")
        for part in (self.means, self.team_sizes, self.compiling, self.groups, self.other_ways):
            lines += part()
        return "\n".join(lines) + "\n"

    def svg(self, machine: str) -> str:
        cases = self.reference or self.cases
        rows = [(title_of(case), gain) for case in cases if (gain := self.gain(PORTING)(case))]
        rows.sort(key=lambda row: -row[1])
        rows.append(("Geometric mean", mean(cases, self.gain(PORTING)) or 1))
        return chart.bars(f"Kokkos's time over Cohort's, unchanged source: {machine}", rows)


def write(samples: Path, name: Path) -> int:
    """Writes NAME.md and NAME.svg, prints the means, and returns the exit status."""
    results = Results(samples)
    if len(results.machines) != 1:
        sys.exit(f"not comparable: {'; '.join(sorted(results.machines))}")
    faults = [f"FAILED {fault}" for fault in results.faults()]
    report = Report(results)
    machine = min(results.machines)
    Path(f"{name}.md").write_text("\n\n".join([report.markdown(machine), *faults]))
    Path(f"{name}.svg").write_text(report.svg(machine))
    print(machine, *report.means(), *report.team_sizes(), *report.compiling(), *faults, sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(write(Path(sys.argv[1]), Path(sys.argv[2])))
