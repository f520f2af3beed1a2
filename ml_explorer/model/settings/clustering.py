"""How k-means starts and how it is shown. Its columns, units and true labels are those of `Pca`."""

from typing import Annotated, Any, Literal, Self

from msgspec import Meta

from ml_explorer.common.options import Option
from ml_explorer.common.text import later
from ml_explorer.model.settings.base import Finite, Tunable

_MOST_CLUSTERS = 1000
CLUSTERS = Option(
    "clusters",
    later("Clusters K"),
    default=3,
    low=1,
    high=_MOST_CLUSTERS,
    whole=True,
    stops=range(1, 21),
    control="cluster-count",
)
SEED = Option("seed", later("Seed"), 0, 0, 2**31 - 1, whole=True, advanced=True, control="cluster-seed")


class KMeans(Tunable, frozen=True):
    pick: Literal["kmeans++", "random", "worst"] = "kmeans++"  # how rows are chosen as starting centres
    # Centres placed by hand instead, in the data's units. They count only while these are the columns.
    start: Annotated[tuple[tuple[Finite, ...], ...], Meta(max_length=_MOST_CLUSTERS)] = ()
    start_columns: tuple[str, ...] = ()  # none named: whichever are in use
    regions: bool = True
    trails: bool = True
    reveal: bool = False  # the rows show their true labels

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {option.key: option for option in (CLUSTERS, SEED)}

    def but(self, /, **changes: Any) -> Self:
        """A start by hand sets K, and asking for another K, seed or pick gives it up."""
        changed = super().but(**changes)
        if "start" not in changes and changes.keys() & {"clusters", "seed", "pick"}:
            return changed.but(start=(), start_columns=())
        if changed.start and changed.value("clusters") != len(changed.start):
            return changed.but(clusters=len(changed.start), start=changed.start)
        return changed
