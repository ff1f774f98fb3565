"""A small decision tree on the eigengenes."""

from dataclasses import dataclass

import numpy as np
lazy from sklearn.tree import DecisionTreeClassifier

from eigenvote.classifiers.interface import Examples, Prediction, Profiles
from eigenvote.records import saved_as

DEPTH = 3  # still readable when drawn
LEAF_SHARE = 0.05


@saved_as("decision-tree")
@dataclass(frozen=True)
class DecisionTree:
    """Arrays by node, the root first. At a leaf, `modules` and `children` are negative."""

    modules: np.ndarray
    """The column of the eigengenes that the node asks about."""
    thresholds: np.ndarray
    children: np.ndarray
    """Nodes x 2: where samples at or below the threshold go, and where the others go."""
    counts: np.ndarray
    """Nodes x classes: training samples."""
    signature: tuple[str, ...] = ()

    def predict(self, profiles: Profiles) -> Prediction:
        return Prediction.most_probable(self._descend(0, profiles.eigengenes.to_numpy()))

    def _descend(self, node: int, eigengenes: np.ndarray) -> np.ndarray:
        """A sample that lacks the node's module goes both ways, as the training samples did."""
        lower, upper = self.children[node]
        if lower < 0:
            smoothed = self.counts[node] + 0.5
            return np.tile(smoothed / smoothed.sum(), (len(eigengenes), 1))
        values = eigengenes[:, [self.modules[node]]]
        usual = self.counts[lower].sum() / self.counts[node].sum()
        share = np.where(np.isnan(values), usual, values <= self.thresholds[node])
        return share * self._descend(lower, eigengenes) + (1 - share) * self._descend(upper, eigengenes)


def fit_tree(examples: Examples, *, seed: int) -> DecisionTree:
    # A split must save more bits than it takes to name its module and threshold.
    least_gain = np.log2(examples.profiles.eigengenes.size) / len(examples.classes)
    grower = DecisionTreeClassifier(
        criterion="entropy",
        max_depth=DEPTH,
        min_samples_leaf=LEAF_SHARE,
        ccp_alpha=least_gain,
        random_state=seed,
    )
    tree = grower.fit(examples.profiles.filled(), examples.classes).tree_
    counts = np.rint(tree.value[:, 0] * tree.n_node_samples[:, None]).astype(int)
    children = np.column_stack([tree.children_left, tree.children_right])
    return DecisionTree(tree.feature.copy(), tree.threshold.copy(), children, counts)
