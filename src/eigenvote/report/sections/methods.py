"""A methods paragraph that states what this run did, and nothing that it did not, with its references."""

import re
from collections.abc import Iterator
from pathlib import Path

from eigenvote import __version__
from eigenvote.classifiers.registry import LEARNERS
from eigenvote.cohorts.scale import MEANINGS, TRANSFORMS
from eigenvote.errors import listing
from eigenvote.report.cells import counted
from eigenvote.report.run import Run
from eigenvote.report.sections.concerns import too_few_selected
from eigenvote.report.sections.data import adaptation, removal
from eigenvote.report.sections.first_screen import class_sizes
from eigenvote.settings.schema import NETWORK, TRAIN
lazy from eigenvote.modules.result import Modules

REFERENCES = Path(__file__).parents[1] / "references.md"
CITED = {"pam": "Tibshirani et al. 2002", "weighted_voting": "Golub et al. 1999"}


def methods(run: Run) -> str:
    own = run.outcome.methods(run)
    return " ".join(
        [
            *_features(run, own.gene_test),
            *own.fitting,
            *_validation(run),
            *own.evaluation,
            *_module_analyses(run),
            *_side_analyses(run),
        ]
    )


def references(text: str) -> list[str]:
    """In full, those that the text cites."""
    entries = re.findall(r"^- \*\*(.+?)\*\*: (.+)$", REFERENCES.read_text(), re.MULTILINE)
    return [f"{key}: {entry}" for key, entry in entries if key in text.replace("(", "")]


def comparator_sentences(run: Run) -> Iterator[str]:
    if others := [
        LEARNERS[name].description + (f" ({CITED[name]})" if name in CITED else "")
        for name in run.model.classifiers
        if name != NETWORK and name in LEARNERS
    ]:
        yield f"{'Also fitted' if run.model.network else 'Fitted'}: {'; '.join(others)}."


def _features(run: Run, gene_test: str) -> Iterator[str]:
    study = run.study
    cohorts = f"cohorts ({listing(run.training, limit=99)})" if len(run.training) > 1 else "cohort"
    sizes = f" ({class_sizes(run, TRAIN)})" * (len(run.class_names) > 1)
    yield (
        f"{'Simulated data' if run.simulated else 'The data'} were analysed with eigenvote {__version__} "
        f"({study.protocol} protocol, seed {study.seed}). The training {cohorts} had "
        f"{counted(len(run.codes(TRAIN)), 'sample')}{sizes}."
    )
    for name, cohort in run.cohorts.items():
        if TRANSFORMS[cohort.scale] != "none":
            yield f"The {MEANINGS[cohort.scale]} of {name} were transformed as {TRANSFORMS[cohort.scale]}."
    if removed := removal(run):
        yield removed
    if run.has_genes:
        yield from _genes(run, gene_test)
    else:
        yield f"The input was {counted(len(run.module_names), 'ready-made eigengene')}."
    if run.modules is not None:
        yield _modules(run, run.modules)
        yield from run.modules.notes


def _genes(run: Run, gene_test: str) -> Iterator[str]:
    study, several = run.study, len(run.training) > 1
    features = (
        "each cohort's features"
        if several
        else f"the {run.cohorts[run.training[0]].values.shape[1]:,} features"
    )
    yield f"{gene_test} ranked {features}, and each gene was represented by its best one."
    if several:
        yield "Genes were then ranked by a random-effects meta-analysis (DerSimonian and Laird 1986)."
    rule = f"The best {study.genes.keep:.1%} of the ranking" if study.genes.keep < 1 else "The ranking"
    if study.selection.filter:
        yield f"Genes were {_selected(run)}."
        yield from (f"{each.seen} {each.meaning}" for each in too_few_selected(run))
        if not run.fitted.selection_too_small:
            rule = "The selection in the whole training cohort"
    yield f"{rule}, up to {study.genes.max:,} genes, gave {counted(len(run.tables['modules']), 'gene')}."


def _modules(run: Run, modules: Modules) -> str:
    settings, used = run.study.modules, run.tables["module_samples"]["sample"]
    classes = set(run.labels(TRAIN)[run.scores[TRAIN].details.index.isin(used)])
    samples = f"the {classes.pop()}" if len(classes) == 1 < len(run.class_names) else "all training"
    consensus = ", as a consensus of the cohorts (Langfelder and Horvath 2007)," * (len(run.training) > 1)
    return (
        f"Weighted coexpression network analysis (Langfelder and Horvath 2008) of {samples} samples"
        f"{consensus} found {counted(modules.labels.max(), 'module')} ({settings.network} network, "
        f"{'Pearson' if settings.correlation == 'pearson' else 'biweight'} correlation, soft power "
        f"{modules.power:g}, minimum size {settings.min_size}, merging at {settings.merge_height:g}). Each "
        "module's eigengene was its first principal component"
        + ", with the classes weighted equally" * run.model.features.outcome.has_classes
        + "."
    )


def _selected(run: Run) -> str:
    settings = run.study.selection
    return (
        "selected over an interaction network under an Ising prior (Lan et al. 2016; method "
        f"{settings.method}) at a Bayesian false discovery rate of {settings.fdr:g}"
    )


def _validation(run: Run) -> Iterator[str]:
    settings = run.study.validation
    if settings.folds and run.summary.question:
        grouped = ", grouped by patient" * any(
            run.cohorts[name].patients is not None for name in run.training
        )
        repeats = f" The folds were drawn {settings.repeats} times." * (settings.repeats > 1)
        yield (
            f"All of these learned steps were repeated within each of {settings.folds} stratified outer "
            f"folds{grouped}.{repeats}"
        )
    if run.left_out:
        yield (
            "Each training cohort was left out in turn, and scored as a test cohort by a model fitted wholly "
            "without it. Their results were pooled with random effects, and their heterogeneity is given as "
            "I² (Higgins and Thompson 2002)."
        )
    if "clinical_gain" in run.tables:
        yield (
            f"The clinical fields were {listing(run.study.clinical, limit=99)}. A regression on them was "
            "compared, by a paired test, with one that also had the network's held-out score."
        )
    for name in run.tests:
        sizes = (
            class_sizes(run, name) if len(run.class_names) > 1 else counted(len(run.codes(name)), "sample")
        )
        yield f"The test cohort {name} ({sizes}) was standardised {adaptation(run, name)}."


def _module_analyses(run: Run) -> Iterator[str]:
    if len(run.tables["preservation"]):
        yield "Module preservation followed Langfelder et al. (2011), with 100 permutations."
    if run.study.gene_sets:
        yield (
            "Gene sets were tested by the hypergeometric test against the genes among which modules were "
            "sought."
        )
    yield "P-values were adjusted for the false discovery rate (Benjamini and Hochberg 1995)."


def _side_analyses(run: Run) -> Iterator[str]:
    """These come after the sentence on the folds, as they feed no classifier above."""
    if run.selection is not None and not run.study.selection.filter:
        yield (
            "In a separate analysis of the whole training cohort, which no classifier used, genes were "
            f"{_selected(run)}."
        )
    if "stability" in run.tables:
        yield "To measure stability, modules were found again as the least significant genes were dropped."
    if "subtypes" in run.tables:
        settings = run.study.subtypes
        assert settings
        yield (
            f"A Gaussian mixture of the module eigengenes of the {settings.within} training samples gave "
            f"{counted(len(run.tables['subtype_profiles']), 'subtype')}, a number "
            f"{'chosen by BIC' if settings.count == 'auto' else 'set beforehand'}."
        )
    if "panel" in run.tables:
        folds = ", and this was repeated within each outer fold" * bool(run.study.validation.folds)
        yield (
            f"A panel of {counted(len(run.tables['panel_genes']), 'gene')} was cut by dropping the genes of "
            f"least weight in steps and refitting the network{folds}."
        )
