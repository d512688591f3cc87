"""Machine code loads whatever its shape."""

import ctypes
import math

import llvmlite.binding as llvm
import pytest

from qarena.compiler import loader


@pytest.mark.parametrize("size", [0, 4064, 4080, 4096])
def test_there_is_room_for_calls_to_the_c_library_however_full_the_last_page_of_variables_is(size):
    variable = f"@variable_{size} = global [{size} x i8] zeroinitializer" if size else ""
    module = llvm.parse_assembly(f"""{variable}
        declare double @atan(double)  declare double @tan(double)  declare double @exp(double)
        define double @room_{size}(double %x) {{
            %a = call double @atan(double %x)  %b = call double @tan(double %a)  %c = call double @exp(double %b)
            ret double %c
        }}""")
    machine = loader.target_machine()
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    address = loader.load(loader.object_file(module, machine), f"room_{size}")
    assert ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)(address)(1.0) == pytest.approx(math.e)
