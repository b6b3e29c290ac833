"""Routes that need no GPU. Each lets scikit-learn do the work, with one slow step made quicker."""

from .preparing import Encoding, FillingText, Medians
from .sparse_trees import SparseTrees
from .words import Words

ROUTES = (SparseTrees, Words, Medians, FillingText, Encoding)
