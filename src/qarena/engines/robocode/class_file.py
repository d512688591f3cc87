"""Just enough of Java's class files: who a class is, whom it mentions, and how much code it has."""

import io
import struct
from dataclasses import dataclass

from qarena.errors import InputError

MAGIC = 0xCAFEBABE
PUBLIC, FINAL, SUPER, ABSTRACT = 0x1, 0x10, 0x20, 0x400

_TEXT, _LONG, _DOUBLE, _CLASS, _METHOD, _NAME_AND_TYPE = 1, 5, 6, 7, 10, 12
_CONSTANT_BYTES = {3: 4, 4: 4, 5: 8, 6: 8, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2}
_JAVA_8 = 52


class _Reader(io.BytesIO):
    def number(self, size: int = 2) -> int:
        return int.from_bytes(self.exactly(size))

    def exactly(self, size: int) -> bytes:
        if len(content := self.read(size)) < size:
            raise EOFError
        return content

    def attributes_of_members(self) -> list[tuple[int, bytes]]:
        """Read the fields or the methods, and return the name's number and the content of each attribute."""
        found = []
        for _ in range(self.number()):
            self.exactly(6)  # its flags, name and type
            found += [(self.number(), self.exactly(self.number(4))) for _ in range(self.number())]
        return found


@dataclass(frozen=True)
class ClassFile:
    """A compiled class. Names have slashes, as in "me/MyRobot"."""

    content: bytes
    name: str
    parents: tuple[str, ...]  # its superclass and its interfaces
    texts: tuple[str, ...]  # every name and string that it holds
    flags: int
    flags_at: int
    code_size: int  # the bytes of its methods' instructions, by which RoboRumble sorts robots into classes

    @classmethod
    def of(cls, content: bytes, place: object) -> "ClassFile":
        """Read a class file, or refuse it with a message that names its `place`."""
        try:
            return cls._read(content)
        except (EOFError, KeyError):
            raise InputError(f"{place}: this is not a Java class file, or it is a damaged one.") from None

    @classmethod
    def _read(cls, content: bytes) -> "ClassFile":
        file = _Reader(content)
        if file.number(4) != MAGIC:
            raise KeyError
        file.exactly(4)  # its version
        texts: dict[int, str] = {}
        classes: dict[int, int] = {}
        numbers = iter(range(1, file.number()))
        for number in numbers:
            kind = file.number(1)
            if kind == _TEXT:
                texts[number] = file.exactly(file.number()).decode(errors="replace")
            elif kind == _CLASS:
                classes[number] = file.number()
            else:
                file.exactly(_CONSTANT_BYTES[kind])
            if kind in (_LONG, _DOUBLE):  # these take two numbers
                next(numbers, None)
        flags_at, flags, name, superclass = file.tell(), file.number(), file.number(), file.number()
        parents = [superclass, *(file.number() for _ in range(file.number()))]
        file.attributes_of_members()
        codes = [body for kind, body in file.attributes_of_members() if texts[kind] == "Code"]
        names = tuple(texts[classes[parent]] for parent in parents if parent)
        size = sum(int.from_bytes(code[4:8]) for code in codes)
        return cls(content, texts[classes[name]], names, tuple(texts.values()), flags, flags_at, size)

    def extensible(self) -> bytes:
        """Return the same class, but not final."""
        return self.content[: self.flags_at] + (self.flags & ~FINAL).to_bytes(2) + self.content[self.flags_at + 2 :]


def subclass(name: str, parent: str) -> bytes:
    """Return the class file of `public class name extends parent {}`.

    It is not left to javac, which would run any plug-in that it found in a stranger's jar.
    """
    texts = [text.encode() for text in (name, parent, "<init>", "()V", "Code")]
    constants = [struct.pack(">BH", _TEXT, len(text)) + text for text in texts]  # numbered 1 to 5
    constants += [struct.pack(">BH", _CLASS, 1), struct.pack(">BH", _CLASS, 2)]  # 6 and 7
    constants += [struct.pack(">BHH", _NAME_AND_TYPE, 3, 4), struct.pack(">BHH", _METHOD, 7, 8)]  # 8 and 9
    instructions = bytes([0x2A, 0xB7, 0, 9, 0xB1])  # aload_0, invokespecial 9, return
    code = struct.pack(">HHI", 1, 1, len(instructions)) + instructions + struct.pack(">HH", 0, 0)
    constructor = struct.pack(">HHHHHI", PUBLIC, 3, 4, 1, 5, len(code)) + code
    start = struct.pack(">IHHH", MAGIC, 0, _JAVA_8, len(constants) + 1) + b"".join(constants)
    return start + struct.pack(">HHHHHH", PUBLIC | SUPER, 6, 7, 0, 0, 1) + constructor + struct.pack(">H", 0)
