"""Routes for what cuML lacks. scikit-learn's own code makes the call, and CuPy does its heavy step."""

from .array_api import Fits, Mixtures
from .distances import Distances, Silhouettes
from .histograms import Histograms
from .networks import Networks
from .support_vectors import PairsOfClasses, Votes
from .trees import BoostedTrees, OneTree

ROUTES = (
    OneTree,
    BoostedTrees,
    Histograms,
    Networks,
    Mixtures,
    Fits,
    Distances,
    Silhouettes,
    PairsOfClasses,
    Votes,
)
