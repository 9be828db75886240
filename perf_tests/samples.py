"""The measurements of one machine, as a file with a JSON object on each line."""

import json
import math
import statistics
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

# Above the rounding of a sum of 2^26 terms in another order.
TOLERANCE = {"double": 1e-10, "float": 5e-3}
# These cases compute in float or less in every build. Two ways of one differ by about 1e-7.
TOLERANCE_OF_CASE = {"softmax": 1e-5, "radius4_stencil": 1e-5}


class Case(NamedTuple):
    group: str
    name: str
    kind: str  # launch, cache, memory or untuned
    size: str
    is_reference: bool

    def plain(self) -> "Case":
        """The CASE of a case named CASE.WAY."""
        return self._replace(name=self.name.partition(".")[0])


class Way(NamedTuple):
    library: str  # kokkos, porting or direct
    precision: str = "double"
    teams: str = "auto"  # auto, auto-again (in the sweep), tuned, or a number of threads


@dataclass
class Sample:
    machine: str
    case: Case
    way: Way
    microseconds: float = 0
    checksum: float = 0
    bytes: float = 0
    auto_teams: bool = False
    error: str = ""


def append(path: Path, samples: list[Sample]) -> None:
    with path.open("a") as file:
        file.writelines(json.dumps(asdict(sample)) + "\n" for sample in samples)


class Results:
    """The samples of a file, by case and by the way in which it ran."""

    def __init__(self, path: Path):
        self.samples: dict[Case, dict[Way, list[Sample]]] = defaultdict(lambda: defaultdict(list))
        self.machines: set[str] = set()
        for line in path.read_text().splitlines():
            sample = Sample(**json.loads(line))
            sample.case, sample.way = Case(*sample.case), Way(*sample.way)
            self.samples[sample.case][sample.way].append(sample)
            self.machines.add(sample.machine)

    def good(self, case: Case, way: Way) -> list[Sample]:
        return [each for each in self.samples.get(case, {}).get(way, []) if not each.error]

    def time(self, case: Case, way: Way) -> float | None:
        good = self.good(case, way)
        return statistics.median(each.microseconds for each in good) if good else None

    def best_explicit_time(self, case: Case, library: str) -> float | None:
        times = [self.time(case, way) for way in self.samples[case]
                 if way.library == library and way.teams.isdigit()]
        return min(filter(None, times), default=None)

    def gigabytes_a_second(self, case: Case, way: Way) -> float | None:
        time = self.time(case, way)
        moved = self.good(case, way)[0].bytes if time else 0
        return moved / time / 1e3 if time and moved else None

    def faults(self) -> list[str]:
        """Each case that failed, or whose checksums disagree."""
        found = []
        for case, ways in self.samples.items():
            plain = case.plain()
            title = f"{case.name} {case.size}"
            for way, samples in ways.items():
                agreeing = [each for other in self.samples.get(plain, {})
                            if other.precision == way.precision for each in self.good(plain, other)]
                for sample in samples:
                    # A sweep also tries team sizes that a kernel cannot have.
                    if sample.error and not way.teams.isdigit():
                        found.append(f"{title}, {' '.join(way)}: {sample.error}")
                    elif not sample.error and not agrees(sample, (agreeing or samples)[0]):
                        found.append(f"{title}, {' '.join(way)}: checksum {sample.checksum}, "
                                     f"against {(agreeing or samples)[0].checksum}")
        return sorted(set(found))


def agrees(sample: Sample, expected: Sample) -> bool:
    if sample.case.group == "Compiling":
        return True
    tolerance = TOLERANCE_OF_CASE.get(sample.case.plain().name, TOLERANCE[sample.way.precision])
    return expected.checksum != 0 and math.isclose(
        sample.checksum, expected.checksum, rel_tol=tolerance)
