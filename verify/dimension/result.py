"""What every engine returns: an interval that holds the dimension, with its evidence."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from verify.multilayer.network import Network

PRODUCT_RULE = "product-rule"
FACE_RULE = "face-rule"


class Member(NamedTuple):
    """A configuration of a shattered set, and the unknown vertex that it is dealt to."""

    vertex: int
    active: tuple[int, ...]  # the vertices in state 1, sorted; sparse, for large networks
    inverted: bool = False  # `active` lists those in state 0 instead; alike in a whole witness


@dataclass(frozen=True)
class Dimension:
    """`witness` is a shattered set, so lower ≤ Ndim; Ndim ≤ upper if the `rules` are true."""

    network: Network = field(repr=False)
    witness: tuple[Member, ...] = field(repr=False)
    upper: int
    engine: str
    rules: tuple[str, ...]
    # The certificate's argument for `upper`, where the engine found one on its way.
    upper_evidence: dict[str, Any] | None = field(default=None, repr=False)
    interrupted: bool = field(default=False, repr=False)

    @property
    def lower(self) -> int:
        return len(self.witness)

    @property
    def ndim(self) -> int | None:
        """The exact dimension, or None while the bounds differ."""
        return self.upper if self.lower == self.upper else None
