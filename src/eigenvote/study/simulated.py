"""The built-in study: simulated microarrays to train on, and simulated RNA-Seq to test on."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

MODULE_SIZES = (150, 120, 100, 80, 70, 60, 50, 40)
DISEASE_EFFECTS = (1.3, -1.0, 0.9, -0.7, 0.8, 0.6, -0.9, 0.7)  # in deviations of a module's activity
SEED = 2018
GENES = 2000
LONE_MARKERS = 40  # genes that follow the disease and no module
ARRAY_SAMPLES = {"case": 90, "control": 70}
RNASEQ_SAMPLES = {"case": 45, "control": 35}
LOG_HAZARD_RATIOS = {3: 0.9, 6: -0.7}  # by planted module, for each deviation of its activity
LESION_GROWTH = {2: 4.0, 7: -3.0}  # likewise, in millimetres


@dataclass(frozen=True)
class Biology:
    """What the two platforms share."""

    genes: pd.Index
    modules: np.ndarray
    """Each gene's planted module, from 1; 0 for none."""
    loadings: np.ndarray
    disease_effects: np.ndarray
    levels: np.ndarray

    def expression(
        self, sizes: dict[str, int], generator: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Labels, and true log2 expression as genes x samples."""
        labels = generator.permutation(np.repeat(list(sizes), list(sizes.values())))
        # Severity varies, so that the classes overlap however many genes are read.
        disease = (labels == "case") + generator.normal(0, 0.25, len(labels))
        activity = generator.normal(size=(len(MODULE_SIZES), len(labels)))
        activity[1::2] = 0.6 * activity[::2] + 0.8 * activity[1::2]
        activity = np.vstack([np.zeros(len(labels)), activity + np.outer(DISEASE_EFFECTS, disease)])
        signal = self.loadings[:, None] * activity[self.modules] + np.outer(self.disease_effects, disease)
        return labels, self.levels[:, None] + signal + generator.normal(0, 0.45, signal.shape)

    def outcomes(self, values: np.ndarray) -> pd.DataFrame:
        """The fields of the other outcomes, for samples with this true expression (genes x samples)."""
        generator, count = np.random.default_rng(values.shape), values.shape[1]

        def driven(effects: dict[int, float]) -> np.ndarray:
            loadings = np.array([self.loadings * (self.modules == module) for module in effects])
            activity = loadings @ (values - self.levels[:, None]) / (loadings**2).sum(axis=1, keepdims=True)
            return np.array(list(effects.values())) @ activity

        death = generator.exponential(60 / np.exp(driven(LOG_HAZARD_RATIOS)))
        last_seen = generator.uniform(24, 120, count)
        return pd.DataFrame(
            {
                "months": np.minimum(death, last_seen).round(1),
                "status": np.where(death < last_seen, "Dead", "Alive"),
                "lesion_mm": (30 + driven(LESION_GROWTH) + generator.normal(0, 3, count)).round(1),
                # A pathologist sees part of what the first module does.
                "grade": 1 + np.digitize(driven({1: 1}) + generator.normal(0, 0.7, count), [0, 1.3]),
            }
        )


def plant_biology(generator: np.random.Generator) -> Biology:
    modules = np.repeat([*range(1, len(MODULE_SIZES) + 1), 0], [*MODULE_SIZES, GENES - sum(MODULE_SIZES)])
    disease_effects = np.zeros(GENES)
    disease_effects[-LONE_MARKERS:] = generator.choice([-0.35, 0.35], LONE_MARKERS)
    return Biology(
        genes=pd.Index([f"SIM{number:04}" for number in generator.permutation(GENES) + 1]),
        modules=modules,
        loadings=generator.uniform(0.35, 0.9, GENES) * generator.choice([-1, 1], GENES, p=[0.3, 0.7]),
        disease_effects=disease_effects,
        levels=generator.normal(8, 1.8, GENES),
    )


def simulated_cohort(samples: int = 80, *, seed: int = 1) -> tuple[pd.DataFrame, pd.Series]:
    """Simulate a cohort to try things on. All share the built-in study's biology, which is no real disease's.

    Parameters
    ----------
    samples : int
        Half are cases and half controls.
    seed : int
        Draws the samples.

    Returns
    -------
    x : DataFrame of shape (samples, 2000)
        Log2 expression.
    y : Series
        ``case`` or ``control``.

    Examples
    --------
    >>> x, y = simulated_cohort(10)
    >>> x.shape, sorted(set(y))
    ((10, 2000), ['case', 'control'])
    """
    biology = plant_biology(np.random.default_rng(SEED))
    sizes = {"case": samples // 2, "control": samples - samples // 2}
    labels, values = biology.expression(sizes, np.random.default_rng(seed))
    ids = pd.Index([f"SIM{seed}_{number}" for number in range(1, samples + 1)], name="sample")
    return pd.DataFrame(values.T, ids, biology.genes), pd.Series(labels, ids, name="diagnosis")


def write_study(folder: str | Path, *, seed: int = SEED) -> None:
    """Write the files that config/config.yaml names, and planted_modules.tsv to check the result against."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    generator = np.random.default_rng(seed)
    biology = plant_biology(generator)
    _write_arrays(folder, biology, generator)
    _write_rnaseq(folder, biology, generator)
    _write_gene_sets(folder, biology, generator)
    pd.Series(biology.modules, biology.genes.rename("gene"), name="module").to_csv(
        folder / "planted_modules.tsv", sep="\t"
    )


def _write_arrays(folder: Path, biology: Biology, generator: np.random.Generator) -> None:
    labels, truth = biology.expression(ARRAY_SAMPLES, generator)
    targets = np.repeat(np.arange(GENES), generator.choice([1, 2, 3], GENES, p=[0.5, 0.35, 0.15]))
    levels = biology.levels[targets, None]
    response = generator.uniform(0.5, 1.0, levels.shape)
    values = levels + generator.normal(0, 0.5, levels.shape) + response * (truth[targets] - levels)
    values += generator.normal(0, 0.2, values.shape)
    probes = pd.Index([f"sim{number}_at" for number in range(1, len(targets) + 1)])
    samples = [f"SIMARRAY{number:03}" for number in range(1, len(labels) + 1)]
    ages = generator.integers(35, 85, len(labels))
    header = [
        ("!Series_title", ["Simulated microarrays of the built-in eigenvote study"]),
        ("!Sample_title", [f"simulated {label} {number}" for number, label in enumerate(labels, start=1)]),
        ("!Sample_geo_accession", samples),
        ("!Sample_characteristics_ch1", [f"disease state: {label}" for label in labels]),
        ("!Sample_characteristics_ch1", [f"age: {age}" for age in ages]),
        *(
            ("!Sample_characteristics_ch1", [f"{name}: {value}" for value in field])
            for name, field in biology.outcomes(truth).items()
        ),
    ]
    lines = ["\t".join([key, *(f'"{field}"' for field in fields)]) for key, fields in header]
    table = pd.DataFrame(values.round(3), probes.rename("ID_REF"), samples).to_csv(sep="\t", quoting=2)
    (folder / "simulated_series_matrix.txt").write_text(
        "\n".join([*lines, "!series_matrix_table_begin", table + "!series_matrix_table_end\n"])
    )

    symbols = pd.Series(biology.genes[targets], probes.rename("ID"), name="Gene symbol")
    symbols.iloc[::40] = symbols.iloc[::40] + "///" + generator.choice(biology.genes, len(symbols.iloc[::40]))
    symbols.iloc[5::50] = ""
    (folder / "simulated.annot").write_text(
        "^Annotation\n!Annotation_platform_title = Simulated array\n"
        "#ID = probe\n#Gene symbol = simulated gene\n"
        f"!platform_table_begin\n{symbols.to_csv(sep=chr(9))}!platform_table_end\n"
    )


def _write_rnaseq(folder: Path, biology: Biology, generator: np.random.Generator) -> None:
    """Counts, with the platform's own offset and gain for each gene, and without a fifth of the genes."""
    labels, truth = biology.expression(RNASEQ_SAMPLES, generator)
    levels = biology.levels[:, None]
    shifted = levels + generator.normal(0, 0.7, levels.shape)
    shifted = shifted + generator.uniform(1.0, 1.4, levels.shape) * (truth - levels)
    counts = generator.poisson(2**shifted * generator.uniform(0.5, 2, len(labels)))
    samples = pd.Index([f"SIMSEQ{number:03}" for number in range(1, len(labels) + 1)], name="sample")
    table = pd.DataFrame(counts, biology.genes.rename("gene"), samples)[generator.random(GENES) < 0.8]
    table.sort_index().to_csv(folder / "simulated_counts.tsv", sep="\t")
    ages = np.random.default_rng(len(labels)).integers(35, 85, len(labels))
    sheet = pd.DataFrame({"diagnosis": labels, "age": ages}).join(biology.outcomes(truth))
    sheet.set_axis(samples).to_csv(folder / "simulated_samples.tsv", sep="\t")


def _write_gene_sets(folder: Path, biology: Biology, generator: np.random.Generator) -> None:
    """One set that overlaps each planted module, and twenty drawn at random."""
    lines = []
    for number in range(1, len(MODULE_SIZES) + 21):
        members = {*biology.genes[biology.modules == number][:25], *generator.choice(biology.genes, 30)}
        lines.append("\t".join([f"Simulated pathway {number}", "simulated", *sorted(members)]) + "\n")
    (folder / "simulated_pathways.gmt").write_text("".join(lines))
