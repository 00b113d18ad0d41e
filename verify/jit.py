"""The numba decorator and bit instructions that all compiled kernels share.

numba's cache notices changes only in a kernel's own file, so a kernel calls kernels of that file
alone. It also cannot see Ctrl-C, so callers keep each call well under a second.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and run without the interpreter lock."""
    return cast(Function, njit(cache=True, **_OPTIONS)(function))


def allocation_free(function: Function) -> Function:
    """A kernel that makes no arrays, so that numba can leave out its reference counting."""
    return cast(Function, njit(cache=True, _nrt=False, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A kernel's small helper, merged into its callers by LLVM. Python must not call it."""
    return cast(Function, njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


@intrinsic
def _popcount(_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return context.cast(builder, builder.ctpop(arguments[0]), word, types.int64)

    return types.int64(word), generate


@intrinsic
def _lowest_bit(_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        zeros = builder.cttz(arguments[0], context.get_constant(types.boolean, False))
        return context.cast(builder, zeros, word, types.int64)

    return types.int64(word), generate


# Both work inside kernels only, on any integer type.
popcount = cast(Callable[[Any], int], _popcount)
lowest_bit = cast(Callable[[Any], int], _lowest_bit)


@intrinsic
def _short_loops(_context: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        builder.function.attributes.add("optsize")
        return context.get_dummy_value()

    return types.none(), generate


# Call first in a function whose loops run a few times each: unrolling them only adds branches.
short_loops = cast(Callable[[], None], _short_loops)
