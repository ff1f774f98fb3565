import numpy as np
import pandas as pd
import pytest

from eigenvote.cohorts.levels import is_absolute
from eigenvote.cohorts.loading import load_unlabelled
from eigenvote.cohorts.scale import detect_scale
from eigenvote.errors import InputError
from eigenvote.io.expression import read_expression


@pytest.fixture
def forms(intensities):
    """The same simulated samples on each scale: stored values, their scale, and what analysis should get."""
    linear = 2**intensities - 40
    reads = (2 ** (1.5 * intensities - 9)).round()
    tpm = (2 ** (1.5 * intensities - 9) - 0.5).clip(lower=0)
    return {
        "intensities": (intensities, "log", intensities),
        "ratios": (intensities - intensities.mean(), "log", intensities - intensities.mean()),
        "scores": (intensities / 16, "scores", intensities / 16),
        "mas5": (linear, "linear", np.log2(linear.clip(lower=1))),
        "counts": (reads, "counts", np.log2(reads.div(reads.sum(axis=1), axis=0) * 1e6 + 1)),
        "tpm": (tpm, "tpm", np.log2(tpm + 1)),
    }


@pytest.mark.parametrize("form", ["intensities", "ratios", "scores", "mas5", "counts", "tpm"])
def test_each_scale_gets_its_transform_in_company_or_alone(load, write, forms, form):
    stored, scale, expected = forms[form]
    for cohort in (load("test", expression=stored), load_unlabelled(write(stored[:1].T))):
        assert (cohort.scale, cohort.absolute) == (scale, form != "ratios")
        np.testing.assert_allclose(cohort.values, expected[: len(cohort.values)])
        assert any(f"`scale: {scale}`" in note for note in cohort.notes)


def test_fpkm_of_a_whole_genome_is_unlogged_though_most_of_it_is_small():
    fpkm = np.concatenate([np.zeros(4000), np.random.default_rng(0).lognormal(0, 1.7, 2000)])
    assert np.quantile(fpkm, 0.99) < 100
    assert detect_scale(fpkm) == "tpm"
    assert is_absolute(pd.DataFrame([np.log2(fpkm + 0.1)]))


@pytest.mark.parametrize("tool", ["salmon", "sailfish"])
def test_real_estimated_counts_are_told_from_tpm(shared_data, tool):
    table = pd.read_csv(shared_data / "formats/quant" / tool / "ERR188021/quant.sf.gz", sep="\t", index_col=0)
    genes = pd.read_csv(shared_data / "formats/quant/tx2gene.csv.gz", index_col=0)["GENEID"]
    summed = table.groupby(genes).sum()
    assert [detect_scale(summed[column].to_numpy()) for column in ("NumReads", "TPM")] == ["counts", "tpm"]


def test_settings_override_what_is_detected(load, intensities):
    cohort = load("test", expression=intensities, scale="fpkm", absolute=False)
    np.testing.assert_allclose(cohort.values, np.log2(intensities + 1))
    assert not cohort.absolute
    with pytest.raises(InputError, match="some are negative"):
        load("test", expression=intensities - 9, scale="counts")


def test_an_unknown_scale_is_refused(write, intensities):
    with pytest.raises(InputError, match="Did you mean 'counts'"):
        load_unlabelled(write(intensities), scale="count")


def test_barely_expressed_genes_leave_the_training_cohort_only(load, forms, sheet):
    counts = forms["counts"][0].assign(silent=[1] + [0] * 23)
    assert "silent" not in load(expression=counts, samples=sheet, label="label").values
    assert "silent" in load("test", expression=counts).values


def test_centred_genes_are_not_absolute_even_when_shifted(load, forms, sheet):
    assert not load(expression=forms["ratios"][0] + 8, samples=sheet, label="label").absolute


@pytest.mark.parametrize(
    ("usual", "odd"),
    [("scores", "mas5"), ("intensities", "scores"), ("intensities", "ratios"), ("tpm", "counts")],
)
def test_two_scales_in_one_cohort_are_refused_naming_the_samples(load, forms, usual, odd):
    mixed = pd.concat([forms[usual][0][:22], forms[odd][0][22:]])
    with pytest.raises(InputError, match=r"different scales.*\(S22, S23\)"):
        load("test", expression=mixed)
    assert len(load("test", expression=mixed, exclude=["S22", "S23"]).values) == 22
    assert len(load("test", expression=mixed, scale="log", limit={"max_scale_gap": 1e9}).values) == 24


@pytest.mark.parametrize(
    ("name", "absolute"),
    [
        *((name, True) for name in ("vdx", "mile", "scanb", "chiaretti_all", "lung_gse3141")),
        *((name, False) for name in ("vantveer", "sotiriou", "metabric_discovery")),
    ],
)
def test_every_real_sample_is_judged_rightly_on_its_own(shared_data, name, absolute):
    values = read_expression(shared_data / name / "expression.tsv.gz")
    assert {detect_scale(sample) for sample in values.to_numpy()} == {"scores" if name == "mile" else "log"}
    assert {is_absolute(values[row : row + 1]) for row in range(len(values))} == {absolute}


def test_rounded_normalised_counts_are_on_one_scale():
    reads = np.random.default_rng(0).lognormal(3, 2.5, 20000).round()
    assert {detect_scale((reads / factor).round(2)) for factor in (0.8, 0.93, 1.002, 2)} == {"tpm"}


def test_a_shallow_sample_is_on_the_scale_of_the_others(load, write, forms):
    counts = forms["counts"][0].copy()
    counts.iloc[0] = (counts.iloc[0] / 100).round()
    assert counts.iloc[0].max() < 50
    assert load("test", expression=counts).scale == load_unlabelled(write(counts[:1].T)).scale == "counts"
    logs = np.log2(forms["tpm"][0] + 0.001)
    logs.iloc[0] = logs.iloc[0].mask(logs.iloc[0] < logs.iloc[0].quantile(0.7), np.log2(0.001))
    np.testing.assert_allclose(load("test", expression=logs).values, logs)


def test_normalised_counts_whose_reference_sample_stayed_whole_are_one_scale(load, forms):
    normalised = forms["counts"][0].div([1, *np.linspace(0.71, 1.43, 23)], axis=0)
    np.testing.assert_allclose(load("test", expression=normalised).values, np.log2(normalised + 1))


def test_a_declared_batch_may_lie_apart_but_not_on_another_scale(load, intensities, sheet):
    shifted = intensities.add(9 * (sheet["site"] == "east"), axis=0)
    with pytest.raises(InputError, match="name their batch under `remove`"):
        load("test", expression=shifted, samples=sheet)
    assert load("test", expression=shifted, samples=sheet, batches=["site"]).values.equals(shifted)
    unlogged = pd.concat([intensities[:16], 2 ** intensities[16:]])
    with pytest.raises(InputError, match="8 hold linear"):
        load("test", expression=unlogged, samples=sheet, batches=["site"])


@pytest.mark.parametrize(
    ("name", "scale", "absolute"),
    [
        ("prostate_tumour/tcga", "tpm", True),
        ("melanoma_pd1_response/liu", "log", True),
        ("all_lineage/yeoh", "linear", False),
    ],
)
def test_real_cohorts_with_odd_samples_load(shared_data, load, name, scale, absolute):
    cohort = load("test", expression=shared_data / "transfers" / name / "expression.tsv.gz")
    assert (cohort.scale, cohort.absolute) == (scale, absolute)


@pytest.mark.parametrize("layout", ["tallies", "coordinates", "salmon"])
def test_the_layout_does_not_fix_the_scale(write, intensities, layout):
    logs = intensities[:1].T.rename_axis("Geneid")
    table = {
        "tallies": pd.concat([logs, logs[:1].set_axis(["__no_feature"])]),
        "coordinates": logs.assign(Chr=1, Start=1, End=9, Strand="+", Length=9),
        "salmon": logs.set_axis(["TPM"], axis=1).assign(NumReads=5).rename_axis("Name"),
    }[layout]
    np.testing.assert_array_equal(load_unlabelled(write(table)).values, intensities[:1])


def test_a_series_like_gse15061_is_refused_unless_one_processing_is_chosen(load, forms, sheet):
    both = pd.concat(
        [forms["mas5"][0].add_suffix(",DS", axis=0), forms["scores"][0].add_suffix(",DQN3", axis=0)]
    )
    with pytest.raises(InputError, match=r"24 hold linear intensities.*24 hold scores"):
        load("test", expression=both)
    assert load("test", expression=both, filter={"sample": {"pattern": "DQN3"}}).scale == "scores"


def test_every_real_cohort_loads_with_its_paths_and_label_alone(shared_data, load):
    index = pd.read_csv(shared_data / "transfers/index.tsv", sep="\t")
    for row in index.itertuples():
        folder = shared_data / "transfers" / row.task / row.cohort
        cohort = load(expression=folder / "expression.tsv.gz", samples=folder / "samples.tsv", label="label")
        assert len(cohort.values) == row.samples
        assert (cohort.scale not in ("log", "scores")) == row.scale.startswith(("linear", "counts")), folder


def test_unlogged_ratios_are_logged(load, forms):
    logs = forms["ratios"][0]
    cohort = load("test", expression=2**logs)
    assert (cohort.scale, cohort.absolute) == ("ratios", False)
    np.testing.assert_allclose(cohort.values, logs, atol=1e-12)
    with pytest.raises(InputError, match="`ratios` or `log`"):
        load("test", expression=2 ** logs[:1])
    assert load("test", expression=forms["intensities"][0] / 8.5).scale == "log"
