"""Loading machine code into this process. It needs only llvmlite, so a warm start never imports Numba."""

import ctypes
import functools
import sys
from typing import Any

import llvmlite.binding as llvm

FAILED = 100
"""The status with which compiled code returns from `fail`."""
JIT_LINK = sys.platform != "win32"
"""Whether llvmlite has the linker that keeps code near its constants, which saves an instruction at each use."""


class Failure(ctypes.Structure):
    """What `fail` leaves behind: the message, as Numba stores text, and two numbers."""

    _fields_ = (
        ("text", ctypes.c_void_p),
        ("length", ctypes.c_int64),
        ("width", ctypes.c_int64),
        ("first", ctypes.c_double),
        ("second", ctypes.c_double),
    )

    @property
    def message(self) -> str:
        encoding = {1: "latin-1", 2: "utf-16-le", 4: "utf-32-le"}[self.width]
        return ctypes.string_at(self.text, self.length * self.width).decode(encoding)


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=llvm.get_host_cpu_name(),
        features=llvm.get_host_cpu_features().flatten(),
        opt=3,
        jit=True,
        **({"reloc": "pic", "codemodel": "small"} if JIT_LINK else {}),
    )


@functools.cache
def _engine() -> Any:
    return llvm.create_lljit_compiler(target_machine(), use_jit_link=JIT_LINK)


def load(code: bytes, symbol: str) -> Any:
    """The library made of an object file. `library[symbol]` is an address, which holds while the library lives."""
    builder = llvm.JITLibraryBuilder().add_object_img(code).add_current_process().export_symbol(symbol)
    return builder.link(_engine(), symbol)
