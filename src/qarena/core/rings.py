"""A bounded `deque` in a record. These methods run as Python and are compiled, so both mean the same."""

from collections.abc import Iterator
from typing import Any


class Ring:
    """The methods of a record with the fields `first`, `used` and `items`."""

    maxlen: int
    first: int
    used: int
    items: Any

    def __len__(self) -> int:
        return self.used

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(self.used))

    def __getitem__(self, index: int) -> Any:
        return self.items[self.place(index)]

    def __setitem__(self, index: int, item: Any) -> None:
        self.items[self.place(index)] = item

    def __repr__(self) -> str:
        return repr(list(self))

    def place(self, index: int) -> int:
        if index < -self.used or index >= self.used:
            raise IndexError(f"index {index} is out of range for a deque that has {self.used} items")
        return (self.first + (index + self.used if index < 0 else index)) % self.maxlen

    def append(self, item: Any) -> None:
        self.items[(self.first + self.used) % self.maxlen] = item
        if self.used < self.maxlen:
            self.used += 1
        else:
            self.first = (self.first + 1) % self.maxlen

    def appendleft(self, item: Any) -> None:
        self.first = (self.first - 1) % self.maxlen
        self.items[self.first] = item
        self.used = min(self.used + 1, self.maxlen)

    def extend(self, items: Any) -> None:
        for item in list(items):
            self.append(item)

    def pop(self) -> Any:
        item = self[-1]
        self.used -= 1
        return item

    def popleft(self) -> Any:
        item = self[0]
        self.first, self.used = (self.first + 1) % self.maxlen, self.used - 1
        return item

    def clear(self) -> None:
        self.used = 0

    def count(self, item: Any) -> int:
        return list(self).count(item)

    def index(self, item: Any) -> int:
        return list(self).index(item)


class RingView(Ring):
    """What Python gets for such a record. NumPy would take the record itself for a single item, by its memory."""

    def __init__(self, record: Any) -> None:
        vars(self)["record"] = record

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(vars(self)["record"], name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(vars(self)["record"], name, value)
