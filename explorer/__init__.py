"""Tree Explorer: exact ID3, C4.5 and CART decision trees."""

from explorer.base.errors import InputError
from explorer.evaluate.comparison import compare
from explorer.evaluate.paired import verdict
from explorer.learn.trainer import fit
from explorer.model import Model
from explorer.storage.restore import load
from explorer.table import Table, read_table

__all__ = ["InputError", "Model", "Table", "compare", "fit", "load", "read_table", "verdict"]
