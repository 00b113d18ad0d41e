"""Machine checks of two learning-theory papers. Names load on first use, to keep start-up quick."""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

_HOMES = {
    "InputError": "errors",
    "EngineFault": "errors",
    "Undecided": "errors",
    "Network": "multilayer.network",
    "read_network": "multilayer.formats.reader",
    "read_networks": "multilayer.formats.reader",
    "learn": "multilayer.learning",
    "pac_sample_size": "multilayer.sample_size",
    "pmac_sample_size": "multilayer.sample_size",
    "best_sample_size": "multilayer.guarantees",
    "ndim": "dimension.solve",
    "ndim_each": "dimension.solve",
    "explain": "dimension.explanation",
    "write_page": "papers.multilayer.one_network.page",
    "shatter": "dimension.shattering",
    "dimensions": "classes.solve",
    "certificate": "certificates",
    "recheck": "trusted.recheck",
    "run_census": "census.run",
    "sample_census": "census.run",
    "export_census": "census.export",
    "consistent": "consistency.solve",
    "Claim": "claims.framework",
    "Paper": "claims.paper",
    "Mutant": "claims.framework",
    "check": "claims.runner",
    "prove": "formal.prove",
    "list_claims": "claims.catalogue",
    "hunt": "hunting.hunt",
    "maximise": "hunting.hunt",
    "minimise": "hunting.hunt",
    "write_report": "report.build",
    "experiment": "experiments.run",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'verify' has no attribute {name!r}")
    return getattr(import_module(f"verify.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
