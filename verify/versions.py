"""The versions that a stored result names, so that it can be cited."""

from importlib.metadata import version

_ENGINES = ("numba", "python-sat", "z3-solver", "cdclkit-native")


def solver_versions() -> dict[str, str]:
    return {name: version(name) for name in _ENGINES}
