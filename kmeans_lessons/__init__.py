"""k-means from scratch, written to be read. Start with `lloyd.py`."""

from .bisecting import Bisection, bisecting_kmeans
from .choosing import Choice, choose_k
from .egs import EnhancedGap, enhanced_gap_statistic
from .elbow import elbow, sweep
from .embedded_gap import kromd_gap
from .embedding import spherical_embedding
from .fit import Clustering, kmeans
from .gap import Gap, gap_statistic
from .lloyd import Step, assign, lloyd_steps, squared_distances, update, wcss
from .medians import kmedians
from .minibatch import minibatch_kmeans
from .modes import kmodes
from .outliers import Fences, count_outliers, fences, is_outlier, winsorize
from .rank_order import kromd, local_scales, log_kromd, neighbor_ranks, rank_order_distance
from .scores import calinski_harabasz, davies_bouldin, silhouette
from .seeding import kmeans_plus_plus, random_centers
from .stability import Stability, stability

__all__ = [
    "Bisection",
    "Choice",
    "Clustering",
    "EnhancedGap",
    "Fences",
    "Gap",
    "Stability",
    "Step",
    "assign",
    "bisecting_kmeans",
    "calinski_harabasz",
    "choose_k",
    "count_outliers",
    "davies_bouldin",
    "elbow",
    "enhanced_gap_statistic",
    "fences",
    "gap_statistic",
    "is_outlier",
    "kmeans",
    "kmeans_plus_plus",
    "kmedians",
    "kmodes",
    "kromd",
    "kromd_gap",
    "lloyd_steps",
    "local_scales",
    "log_kromd",
    "minibatch_kmeans",
    "neighbor_ranks",
    "random_centers",
    "rank_order_distance",
    "silhouette",
    "spherical_embedding",
    "squared_distances",
    "stability",
    "sweep",
    "update",
    "wcss",
    "winsorize",
]
