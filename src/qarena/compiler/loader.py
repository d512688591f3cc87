"""Loading machine code into this process. It needs only llvmlite, so a warm start never imports Numba."""

import ctypes
import functools
import math
import platform
import sys
from typing import Any

import llvmlite.binding as llvm

FAILED = 100
"""The status with which compiled code returns from `fail`."""
NEAR = (sys.platform, platform.machine()) == ("linux", "x86_64")
"""Whether code expects its constants nearby, which saves an instruction at each use. Elsewhere it is as Numba's."""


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
        **({"reloc": "pic", "codemodel": "small"} if NEAR else {}),
    )


def object_file(module: Any, machine: Any) -> bytes:
    """The machine code of an optimised module, in a form that `load` takes."""
    if NEAR:
        # The loader adds a table of the C library's addresses, for which it keeps no room. A variable that is aligned
        # to a page makes it keep a spare page.
        module.link_in(llvm.parse_assembly("@qarena_spare_page = global i8 0, align 4096"))
    return bytes(machine.emit_object(module))


@functools.cache
def _engine() -> Any:
    if sys.platform == "win32":  # a process can hold several C libraries, and LLVM would take any of them
        library = ctypes.CDLL("ucrtbase")
        for name in dir(math):
            if name.isalnum() and hasattr(library, name):
                llvm.add_symbol(name, ctypes.cast(library[name], ctypes.c_void_p).value)
    # llvmlite's own memory manager, which is the default on ARM, keeps the parts of an object file together.
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(), use_lmm=NEAR or None)


def load(code: bytes, symbol: str) -> int:
    """Load an object file for the life of this process, as Numba loads its own, and return the address of `symbol`.

    Only one thread at a time may call this.
    """
    engine = _engine()
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return int(engine.get_function_address(symbol))
