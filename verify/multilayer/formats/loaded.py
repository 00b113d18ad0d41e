"""What a reader returns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from verify.errors import InputError
from verify.multilayer.choices import Choices
from verify.multilayer.network import Network, as_plain


@dataclass(frozen=True)
class Loaded:
    network: Network
    place: str  # "FILE", or "FILE, line N" in a batch
    in_batch: bool = False
    notes: tuple[str, ...] = ()  # what was merged, dropped or assumed
    thresholds: Any = None  # [v][i] as the file gives them; only the learner validates them
    companions: tuple[str, ...] = ()  # the other files that were read

    @property
    def notice(self) -> str:
        return f"{self.place}: {'; '.join(self.notes)}" if self.notes else ""

    def with_choices(self, choices: Choices) -> "Loaded":
        thresholds = self.thresholds
        if choices.layers is not None:
            thresholds = _on_layers(thresholds, choices.kept_layers(self.network), self.network.k)
        notes = self.notes
        if thresholds is None and any("=" not in str(name) for name in choices.known_layers or ()):
            notes += ("a known layer without =THRESHOLD takes the one that decides least often",)
        network = choices.applied_to(self.network, thresholds)
        return replace(self, network=network, notes=notes, thresholds=thresholds)


def _on_layers(thresholds: Any, kept: list[int], k: int) -> Any:
    """A table `[v][i]`, or a mapping from names, with the kept ones of its k layers."""
    if isinstance(thresholds, Mapping):
        return dict(zip(thresholds, _on_layers([*thresholds.values()], kept, k), strict=True))
    if not isinstance(thresholds := as_plain(thresholds), list | tuple):
        return thresholds
    rows = list(map(as_plain, thresholds))
    if any(own and not (isinstance(own, list | tuple) and len(own) == k) for own in rows):
        raise InputError(f"each vertex needs a threshold on each of the {k} layers")
    return [own and [own[i] for i in kept] for own in rows]
