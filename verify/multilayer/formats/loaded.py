"""What a reader returns."""

from dataclasses import dataclass
from typing import Any

from verify.multilayer.network import Network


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
