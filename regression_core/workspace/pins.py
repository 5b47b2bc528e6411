"""The pins of a talk. A pin says how to draw its picture again, so it follows a change of language."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from regression_core.errors import InputError
from regression_core.workspace.choices import Choices

MOST_PINS = 60
LONGEST_CAPTION = 500


@dataclass(frozen=True)
class Pin:
    view: str  # one of `talk.views.VIEWS`
    detail: tuple[str, ...] = ()  # what else that view needs, such as a lesson's name and part
    table: str | None = None  # the key of its `Origin`. Most lessons have none.
    table_name: str = ""
    choices: Choices = field(default_factory=Choices)
    value: float | None = None  # where the control stands
    chart: int | None = None  # one chart alone, or else all
    views: tuple[int, ...] = ()  # which of each chart's views is open
    caption: str = ""

    def __post_init__(self) -> None:
        if min([*self.views, self.chart or 0]) < 0 or len(self.caption) > LONGEST_CAPTION:
            raise ValueError("The pin's chart, views or caption are out of range")


@dataclass
class Talk:
    """One browser has one talk, which all its tabs share."""

    pins: tuple[Pin, ...] = ()
    removed: tuple[tuple[int, Pin], ...] = ()  # each with the place that it had, the latest last

    @property
    def tables(self) -> list[str]:
        return list(dict.fromkeys(pin.table for pin in self.pins if pin.table))

    def add(self, pin: Pin) -> None:
        self._keep([*self.pins, pin])

    def take(self, pins: Iterable[Pin]) -> int:
        """Adds those that are not here already under any caption, and returns how many found no room."""
        here, merged = Counter(replace(pin, caption="") for pin in self.pins), list(self.pins)
        for pin in pins:
            here[picture := replace(pin, caption="")] -= 1
            if here[picture] < 0:
                merged.append(pin)
        self._keep(merged[:MOST_PINS])
        return len(merged) - len(self.pins)

    def caption(self, index: int, caption: str) -> None:
        self._keep(replace(pin, caption=caption) if at == index else pin for at, pin in enumerate(self.pins))

    def move(self, index: int, to: int) -> None:
        pins = list(self.pins)
        if index < len(pins) and 0 <= to < len(pins):
            pins.insert(to, pins.pop(index))
            self._keep(pins)

    def remove(self, index: int) -> None:
        if index < len(self.pins):
            self.removed = (*self.removed, (index, self.pins[index]))[-MOST_PINS:]
            self._keep(self.pins[:index] + self.pins[index + 1 :])

    def put_back(self) -> None:
        if self.removed:
            index, pin = self.removed[-1]
            self._keep([*self.pins[:index], pin, *self.pins[index:]])
            self.removed = self.removed[:-1]

    def _keep(self, pins: Iterable[Pin]) -> None:
        if len(pins := tuple(pins)) > MOST_PINS:
            raise InputError("talk.too_many", limit=MOST_PINS)
        self.pins = pins
