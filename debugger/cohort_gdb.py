"""Lets gdb show a View's label, extents and elements. Load it with `source cohort_gdb.py`.

It reads members and calls nothing, so it works on core files, and on a Cohort that was built
without debugging information.
"""

import importlib
import re
from typing import Any, Iterator, List, Optional, Tuple

gdb: Any = importlib.import_module("gdb")


def parts_of(value: Any) -> Iterator[Tuple[str, Any]]:
    """A class and all its bases, each with the name of its type."""
    kind = value.type.strip_typedefs()
    yield str(kind.tag), value
    for field in kind.fields():
        if field.is_base_class:
            yield from parts_of(value[field])


def find_part(value: Any, pattern: str) -> Tuple[str, Any]:
    found = (part for part in parts_of(value) if re.match("cohort::detail::" + pattern, part[0]))
    return next(found, ("", None))


def stored_in(value: Any, tag: str) -> List[int]:
    """The numbers in the base class Stored<tag, count>."""
    _, part = find_part(value, "Stored<" + tag)
    if part is None or not part.type.strip_typedefs().fields():
        return []
    return [int(part["stored"][i]) for i in range(part["stored"].type.range()[1] + 1)]


def is_on_a_gpu(address: int) -> bool:
    """A GPU's memory is closed pages to the host, in which gdb would read zeros."""
    try:
        with open(f"/proc/{gdb.selected_inferior().pid}/maps", encoding="latin-1") as maps:
            for line in maps:
                first, stop = (int(end, 16) for end in line.split()[0].split("-"))
                if first <= address < stop:
                    return line.split()[1].startswith("---") and not is_emulated()
    except OSError:
        pass
    return False


def is_emulated() -> bool:
    try:
        gdb.execute("info address cohort::detail::emulated::note_fence", to_string=True)
    except gdb.error:
        return False
    return True


class ViewReader:
    """What a View holds. `strides` is None for a layout that a program has defined."""

    def __init__(self, state: Any) -> None:
        self.state = state
        self.data = state["data"]
        dimensions, _ = find_part(state, "Dimensions<")
        fixed = [int(number) for number in re.findall(r"\d+", dimensions)]
        given = stored_in(state, "cohort::detail::Dimensions")
        self.extents = given + fixed[len(given):]
        self.strides = self.find_strides()

    def find_strides(self) -> Optional[List[int]]:
        mapping, _ = find_part(self.state, "StridedMapping<")
        if not mapping:
            return None
        stored = stored_in(self.state, "cohort::Layout")
        if "<cohort::LayoutStride" in mapping:
            return stored
        order = 1 if "<cohort::LayoutLeft" in mapping else -1
        strides = [1] + stored
        for extent in self.extents[::order][1:-1]:
            strides.append(strides[-1] * extent)
        return strides[:len(self.extents)][::order]

    def label(self) -> str:
        """The first word of an allocation's record points to the label."""
        has_owner = any("owner" in part.type.strip_typedefs() for _, part in parts_of(self.state))
        record = int(self.state["owner"]["record_"]) & ~1 if has_owner else 0
        if record == 0:
            return ""
        text = gdb.lookup_type("char").pointer()
        return str(gdb.Value(record).cast(text.pointer())[0].string(errors="replace"))

    def why_no_elements(self) -> str:
        if self.strides is None:
            return "in a layout of the program's own"
        if int(self.data) == 0:
            return "with no memory"
        return "in GPU memory" if is_on_a_gpu(int(self.data)) else ""

    def element(self, index: List[int]) -> Any:
        return self.data[sum(i * stride for i, stride in zip(index, self.strides or []))]


class ViewPrinter:
    def __init__(self, view: ViewReader) -> None:
        self._view = view

    def to_string(self) -> str:
        try:
            label = self._view.label()
        except gdb.error:  # The View is not constructed yet, or is gone.
            label = ""
        label = re.sub(r'["\\\x00-\x1f\x7f]', lambda odd: f"\\{ord(odd[0]):03o}", label)
        extents = ", ".join(map(str, self._view.extents))
        words = "View", f'"{label}"' if label else "", f"({extents})", self._view.why_no_elements()
        return " ".join(word for word in words if word)

    def display_hint(self) -> Optional[str]:
        return "array" if len(self._view.extents) <= 1 else None

    def children(self) -> Iterator[Tuple[str, Any]]:
        """gdb stops asking after `print elements` of them, so nothing is listed beforehand."""
        extents = self._view.extents
        if self._view.why_no_elements() or 0 in extents:
            return
        index = [0] * len(extents)
        while True:
            yield str(index), self._view.element(index)
            for r in reversed(range(len(extents))):
                index[r] = (index[r] + 1) % extents[r]
                if index[r] != 0:
                    break
            else:
                return


def read_view(value: Any) -> Optional[ViewReader]:
    if value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        value = value.referenced_value()
    if not str(value.type.strip_typedefs().tag).startswith("cohort::View<"):
        return None
    try:
        state = value["state_"]
        return ViewReader(state) if find_part(state, "Dimensions<")[0] else None
    except gdb.error:  # It is optimised out.
        return None


def find_printer(value: Any) -> Optional[ViewPrinter]:
    view = read_view(value)
    return ViewPrinter(view) if view else None


class At(gdb.Function):  # type: ignore[misc]
    """$at(view, i, j, ...) is that element of a View, whose operator() is always inlined."""

    def invoke(self, value: Any, *indices: Any) -> Any:
        view = read_view(value)
        if view is None:
            raise gdb.GdbError("The first argument of $at must be a View.")
        if view.why_no_elements():
            raise gdb.GdbError(f"gdb cannot read a View {view.why_no_elements()}.")
        index = [int(i) for i in indices]
        if len(index) != len(view.extents) or any(
                not 0 <= i < extent for i, extent in zip(index, view.extents)):
            raise gdb.GdbError(f"{index} is no index of a View with the extents {view.extents}.")
        return view.element(index)


gdb.pretty_printers.append(find_printer)
At("at")
