import pandas as pd
import pytest

from eigenvote.genes.choice import choose_genes
from eigenvote.model.fitting import TOO_FEW_SELECTED, keep_selected


@pytest.mark.parametrize(
    ("count", "kept", "notes"), [(0, 150, (TOO_FEW_SELECTED,)), (19, 150, (TOO_FEW_SELECTED,)), (20, 20, ())]
)
def test_a_selection_too_small_for_a_module_gives_way_with_a_note(simulate_cohort, count, kept, notes):
    training = choose_genes(simulate_cohort(), ("a", "b"), keep=0.5, most=300)
    selected = pd.Series(range(300), training.genes.index) < count
    training, said = keep_selected(training, selected, most=300, min_size=20)
    assert (len(training.kept), said) == (kept, notes)
