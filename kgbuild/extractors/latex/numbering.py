"""The numbers that LaTeX gives to sections, floats and equations, and to the works that are cited."""

from collections import Counter
from collections.abc import Mapping

from kgbuild.extractors.latex import marks
from kgbuild.paper import Reference

Label = tuple[str, str]  # what it is on, such as "Table", and the number


class Counters:
    def __init__(self) -> None:
        self.current: Label = ("Section", "1")
        self.in_appendix = False
        self._counts: Counter[str] = Counter()
        self._sections: list[int] = []

    def step(self, kind: str) -> str:
        self._counts[kind] += 1
        self.current = (kind.capitalize(), str(self._counts[kind]))
        return self.current[1]

    def step_section(self, level: int) -> str:
        *above, own = [*self._sections, 0, 0, 0, 0][: level + 1]
        self._sections = [*above, own + 1]
        numbers = list(map(str, self._sections))
        if self.in_appendix:
            numbers[0] = chr(ord("A") + max(0, self._sections[0] - 1) % 26)
        self.current = ("Appendix" if self.in_appendix else "Section", ".".join(numbers))
        return self.current[1]

    def start_appendix(self) -> None:
        if not self.in_appendix:
            self.in_appendix, self._sections = True, []


class Citations:
    """Marks are numeric whatever the paper's style, so that one in a table cell finds its reference too."""

    def __init__(self, works: Mapping[str, Reference]) -> None:
        self.keys: dict[str, None] = {}  # those cited, in order
        self._works = works
        self._places = {key: place for place, key in enumerate(works)}

    def printed(self, command: str, keys: str) -> str:
        cited = [key for key in map(str.strip, keys.lower().split(",")) if key]
        self.keys |= dict.fromkeys(cited)
        if command == "nocite":
            return ""
        printed = []
        for position, key in enumerate(cited):
            work = self._works.get(key)
            place = self._places.setdefault(key, len(self._places))
            if command == "cite":
                text = "[" * (position == 0) + str(place + 1) + ("]" if position == len(cited) - 1 else ",")
            elif command == "citeyear" and work and work.year:
                text = str(work.year)
            else:
                text = _short_names(work) + f" [{place + 1}]" * (command != "citeauthor")
            printed.append(marks.cited(text.strip() or f"[{place + 1}]", place if work else None))
        return " " + " ".join(printed) if command == "cite" else ", ".join(printed)


def _short_names(work: Reference | None) -> str:
    surnames = work.surnames if work else ()
    return f"{surnames[0]} et al." if len(surnames) > 2 else " and ".join(surnames)
