"""LLVM's instructions as this processor's code, and that code as a function to call."""

import ctypes
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import llvmlite.binding as llvm

ENTRY = "run"
LEVELS = (2, 3)  # of optimisation, in turn: the second finds more, once the first has written rules in line

llvm.initialize_native_target()
llvm.initialize_native_asmprinter()


@cache
def processor() -> tuple[str, str, str]:
    """Its triple, its name and its features. Windows too can load only ELF into a running program."""
    features = ""
    with suppress(RuntimeError):  # LLVM cannot tell on every system
        features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple() + "-elf" * (os.name == "nt"), llvm.get_host_cpu_name(), features


def _machine(effort: int = 0) -> Any:
    triple, name, features = processor()
    return llvm.Target.from_triple(triple).create_target_machine(name, features, effort, "pic", "small")


def machine_code(module: Any, optimised: bool) -> bytes:
    machine, parsed = _machine(3 * optimised), llvm.parse_assembly(str(module), llvm.create_context())
    parsed.triple, parsed.data_layout = machine.triple, str(machine.target_data)
    for level in LEVELS * optimised:
        passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=level))
        passes.getModulePassManager().run(parsed, passes)
    return bytes(machine.emit_object(parsed))


def loaded(code: bytes) -> Callable[..., bytes | None]:
    """Its `ENTRY`, which takes seven whole numbers, releases the GIL, and gives the words of any failure."""
    # That memory manager keeps code and constants near each other, as the small code model needs. It has no room
    # for a link to another library, so compiled rules call nothing outside themselves.
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine(), use_lmm=True)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    entry: Any = ctypes.CFUNCTYPE(ctypes.c_char_p, *[ctypes.c_int64] * 7)(engine.get_function_address(ENTRY))
    entry.engine = engine  # which owns the code
    return entry  # type: ignore[no-any-return]
