"""Some agents of a table, and whether they are still there."""

from typing import Any

import numpy as np

from navai.world.state.columns import Where
from navai.world.state.lineage import Epoch, parting
from navai.world.state.table import Table


class Selection:
    """The base of `Agent` and `Agents`, for the layers below them.

    Attributes:
        _epoch: The last in which they were all known to exist.
    """

    __slots__ = ("_epoch", "_ids", "_table", "_where")
    _table: Table
    _where: Where
    _ids: Any
    _epoch: Epoch

    def _present(self) -> Any:
        table = self._table
        ids = table.body.id
        present = ids[np.minimum(self._where, len(ids) - 1)] == self._ids
        if self._epoch.lineage is table.ids.lineage:
            return present
        return present & (self._ids < parting(self._epoch.lineage, table.ids.lineage))

    def _shares_lineage(self, agent: "Selection") -> bool:
        """Whether an agent's id means the same here."""
        return self._table is agent._table and agent._ids < parting(self._epoch.lineage, agent._epoch.lineage)
