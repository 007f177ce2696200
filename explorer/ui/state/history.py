"""Undo and Redo over immutable values."""

from collections import deque
from dataclasses import dataclass
from typing import Generic, TypeVar

Value = TypeVar("Value")

MOST_STEPS = 200


@dataclass(frozen=True)
class UndoStep(Generic[Value]):
    label: str  # what was done, such as "Ignore “age”"
    other: Value  # the value on the far side of the step


class History(Generic[Value]):
    def __init__(self, present: Value) -> None:
        self.present = present
        self.done: deque[UndoStep[Value]] = deque(maxlen=MOST_STEPS)
        self.undone: deque[UndoStep[Value]] = deque()

    def record(self, label: str, value: Value) -> None:
        """What changes nothing is no step, so a double click stores one."""
        if value != self.present:
            self.done.append(UndoStep(label, self.present))
            self.undone.clear()
            self.present = value

    def undo(self) -> None:
        self._move(self.done, self.undone)

    def redo(self) -> None:
        self._move(self.undone, self.done)

    def copy(self) -> "History[Value]":
        twin = History(self.present)
        twin.done.extend(self.done)
        twin.undone.extend(self.undone)
        return twin

    def values(self) -> list[Value]:
        return [self.present, *(step.other for step in self.done + self.undone)]

    def _move(self, source: deque[UndoStep[Value]], destination: deque[UndoStep[Value]]) -> None:
        if source:
            step = source.pop()
            destination.append(UndoStep(step.label, self.present))
            self.present = step.other
