"""Records: the only place where compiled code keeps state.

One declaration serves Python, mypy, Numba and the Java translator::

    class Bullet(Record):
        x: float
        power: float = 1.0
        trail: Annotated[list[float], 8]

A field is an int, a float, a bool, another record, a list of fixed length, or a `Buffer`. `field_types` builds texts,
enums, tuples, arrays and deques from those.
Records are ctypes structures, so Python and compiled code share the same memory.
"""

import ctypes
import functools
import inspect
import sys
from collections.abc import Iterator, Mapping
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from qarena.core.field_types import SCALARS as SCALARS
from qarena.core.field_types import UNSET, ConvertingField, FixedList, class_record, field_type, quoted_names
from qarena.core.partial_lists import Filling, PartlyFilledField

T = TypeVar("T")

_LIBRARY = __name__.partition(".")[0]


def _made(name: str, annotations: Mapping[str, Any], starts: Mapping[str, Any], members: Mapping[str, Any]) -> Any:
    namespace = {"__module__": name, "__annotations__": dict(annotations), "__doc__": None, **starts}
    record = _RecordType(name, (Record,), namespace | {key: members[key] for key in members if key.startswith("_")})
    for key, member in members.items():
        if not key.startswith("_"):
            setattr(record, key, member)
    return record


def ctype_of(annotation: Any) -> Any:
    """The ctypes type that stores a field with this annotation."""
    return field_type(annotation, UNSET, _made, is_users=False)[0]


def record_of(declared: type, names: Mapping[str, Any] | None = None) -> "type[Record]":
    """A record with the fields, first values and methods of a dataclass or a plain class. A record stays as it is.

    `names` are the globals where the class stands, for annotations that are quoted. Raises TypeError.
    """
    if issubclass(declared, Record):
        return declared
    with quoted_names(names or {}):
        return class_record(declared, _made)  # type: ignore[no-any-return]


def _field(name: str, field: str, annotation: Any, namespace: dict[str, Any]) -> tuple[Any, Any]:
    """Its ctypes type, and its first value if that is not in the type."""
    is_users = namespace.get("__module__", _LIBRARY).partition(".")[0] != _LIBRARY
    try:
        kind, start = field_type(annotation, namespace.get(field, UNSET), _made, is_users)
    except TypeError as error:
        raise TypeError(f"{name}.{field} {error}") from None
    for number, _, value in () if start is UNSET else _numbers(kind, start):
        if number is SCALARS[int] and not (isinstance(value, Integral) and -(2**63) <= int(value) < 2**63):
            raise TypeError(f"{name}.{field} is an int of 64 bits, so it cannot start at {value!r}")
        if not isinstance(value, Real | np.bool_):
            hint = f". To allow that, declare it as `{annotation.__name__} | None`" if value is None else ""
            raise TypeError(f"{name}.{field} must start at a number, not at {value!r}{hint}")
    return kind, start


def _numbers(kind: Any, start: Any, offset: int = 0) -> Iterator[tuple[Any, int, Any]]:
    if not issubclass(kind, ctypes.Array):
        yield kind, offset, start
        return
    for index, item in enumerate(start):
        yield from _numbers(kind._type_, item, offset + index * ctypes.sizeof(kind._type_))


def _check_members(name: str, own: Mapping[str, Any], namespace: dict[str, Any]) -> None:
    """Refuse the ways of giving a field its first value that would not take effect."""
    if "__init__" in namespace and namespace["__module__"] != __name__:
        raise TypeError(f"{name}.__init__ would never run. Declare each field with its start, as in `count: int = 1`")
    for field, value in namespace.items():
        if field not in own and type(value) in SCALARS and not field.startswith("_"):
            raise TypeError(f"{name}.{field} needs a type: write `{field}: {type(value).__name__} = {value}`")


class _RecordType(type(ctypes.Structure)):  # type: ignore[misc]
    _types: dict[str, Any]
    _defaults: dict[str, Any]
    _declared: dict[str, Any]

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> Any:
        # Without slots, a misspelt field would quietly become a new attribute.
        return super().__new__(cls, name, bases, {**namespace, "__slots__": ()})

    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> None:
        super().__init__(name, bases, namespace)
        # A task's module is not in sys.modules, so quoted annotations are looked up where the class stands.
        annotations = inspect.get_annotations(cls, globals=sys._getframe(1).f_globals, eval_str=True)
        declared = {field: kind for field, kind in annotations.items() if not field.startswith("_")}
        with quoted_names(sys._getframe(1).f_globals):
            own = {field: _field(name, field, kind, namespace) for field, kind in declared.items()}
        _check_members(name, own, namespace)
        if not own:
            return
        cls._declared = cls._declared | {field: (declared[field], namespace.get(field, UNSET)) for field in own}
        cls._defaults = cls._defaults | {field: start for field, (_, start) in own.items() if start is not UNSET}
        cls._types = cls._types | {field: kind for field, (kind, _) in own.items()}
        cls._fields_ = [(field, cls._types[field]) for field in own]
        for field, kind in cls._fields_:
            if issubclass(kind, FixedList) or hasattr(kind, "_coding") or hasattr(kind, "_is_ring"):
                setattr(cls, field, ConvertingField(vars(cls)[field]))
        for field, filling in namespace.get("_partly_filled", {}).items():
            setattr(cls, field, PartlyFilledField(vars(cls)[field], filling))


if TYPE_CHECKING:
    # ctypes' stubs allow any attribute, which would hide misspelt fields from mypy.
    _Base = object
else:
    _Base = _RecordType("_Base", (ctypes.Structure,), {})


class Record(_Base):
    """Subclass this to declare a task's `Settings`, `Memory` or `Battle`, or a record inside them.

    Declare each field with its type, as in `count: int` or `side: float = 1.0`. A field may also be a bool, another
    record, or a list of fixed length: `Annotated[list[float], 8]`. It starts at zero unless it has a default.
    """

    _types: ClassVar[dict[str, Any]] = {}
    _defaults: ClassVar[dict[str, Any]] = {}
    _declared: ClassVar[dict[str, Any]] = {}  # each field's annotation and default, as they were written
    _partly_filled: ClassVar[dict[str, Filling]] = {}

    def __init__(self, **values: Any) -> None:
        kind: type = type(self)
        for place, offset, value in defaults(kind):
            place.from_address(address_of(self) + offset).value = value
        for name, value in values.items():
            setattr(self, name, value)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in self._types)})"


if TYPE_CHECKING:

    class Buffer(Generic[T]):
        def __init__(self, items: Any) -> None: ...
        @classmethod
        def of(cls, length: int) -> Self: ...
        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[T]: ...
        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, value: T) -> None: ...

    Single = float
else:
    Single = ctypes.c_float
    """A float stored in 32 bits. Only buffers hold them, and they are widened when read."""

    class Buffer(ctypes.Structure):
        """A list whose length is chosen at run time, so that changing it compiles nothing.

        `Buffer[float](array)` shares the memory of a NumPy array; `Buffer[Seat].of(4)` makes new items.
        """

        @classmethod
        @functools.cache
        def __class_getitem__(cls, item):
            element = item if item is Single else ctype_of(item)
            fields = [("data", ctypes.POINTER(element)), ("length", ctypes.c_int64)]
            return type(f"Buffer[{item.__name__}]", (cls,), {"_fields_": fields, "element": element})

        def __init__(self, items):
            if isinstance(items, np.ndarray):
                if items.dtype != np.dtype(self.element):
                    raise TypeError(f"{type(self).__name__} cannot share an array of {items.dtype}")
                items = (self.element * items.size).from_buffer(items)
            self.data, self.length = items, len(items)

        @classmethod
        def of(cls, length):
            if not issubclass(cls.element, ctypes.Structure):
                return cls(np.zeros(length, cls.element))
            return cls((cls.element * length)(*(cls.element() for _ in range(length))))

        def __len__(self):
            return self.length

        def __iter__(self):
            return (self[index] for index in range(self.length))

        def __getitem__(self, index):
            return self.data[range(self.length)[index]]

        def __setitem__(self, index, value):
            self.data[range(self.length)[index]] = value


def fields(record: type[Record]) -> dict[str, Any]:
    """Each field's name and ctypes type, in order."""
    return record._types


def starts(record: type[Record]) -> dict[str, Any]:
    """The default of each field that declares one."""
    return record._defaults


def offset_of(record: type[Record], field: str) -> int:
    return int(getattr(record, field).offset)


def stored_in(record: Record, field: str) -> Any:
    """A field as ctypes holds it, also if Python sees it as a text or an array."""
    member = getattr(type(record), field)
    return getattr(member, "stored", member).__get__(record, type(record))


def address_of(record: Any) -> int:
    return ctypes.addressof(record)


@functools.cache
def defaults(kind: Any) -> tuple[tuple[Any, int, Any], ...]:
    """(ctypes type, byte offset, value) for every number in `kind` that does not start at zero."""
    if issubclass(kind, ctypes.Array):
        each, size = defaults(kind._type_), ctypes.sizeof(kind._type_)
        starts = range(0, ctypes.sizeof(kind), size or 1) if each else ()
        return tuple((place, start + offset, value) for start in starts for place, offset, value in each)
    found = []
    for name, member in fields(kind).items() if issubclass(kind, Record) else ():
        own = _numbers(member, kind._defaults[name]) if name in kind._defaults else defaults(member)
        found += [(place, offset_of(kind, name) + offset, value) for place, offset, value in own if value]
    return tuple(found)


@functools.cache
def layout(kind: Any) -> str:
    """Text that is the same for two types exactly when their memory means the same."""
    if issubclass(kind, ctypes.Array):
        return f"{layout(kind._type_)}[{kind._length_}]"
    if issubclass(kind, Buffer):
        return f"{layout(kind.element)}[]"
    if issubclass(kind, Record):
        members = ",".join(f"{name}:{layout(member)}" for name, member in fields(kind).items())
        return f"{{{members}{kind._defaults or ''}}}"
    return str(getattr(kind, "_type_", kind.__name__))


def as_array(numbers: Any) -> NDArray[Any]:
    """A NumPy view of a record's list of numbers, or of a `Buffer`. Compiled code may call this too."""
    if not isinstance(numbers, Buffer):
        return np.ctypeslib.as_array(numbers)
    buffer: Any = numbers
    if not len(buffer):
        return np.zeros(0, buffer.element)
    items = (buffer.element * len(buffer)).from_address(address_of(buffer.data.contents))
    items.owner = buffer  # so that the memory lives as long as the view
    return np.ctypeslib.as_array(items)


def field_view(record: Record, field: str) -> NDArray[Any]:
    """A NumPy view of one of a record's numbers, as an array of length 1."""
    kind = type(record)
    return np.ctypeslib.as_array((fields(kind)[field] * 1).from_buffer(record, offset_of(kind, field)))
