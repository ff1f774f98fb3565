"""A methods paragraph that states what this run did, and nothing that it did not."""

from collections.abc import Iterator

from eigenvote import __version__
from eigenvote.cohorts.scale import MEANINGS, TRANSFORMS
from eigenvote.evaluation.tables import TRAIN
from eigenvote.modules.result import Modules
from eigenvote.report.cells import counted
from eigenvote.report.run import Run
from eigenvote.report.sections.classifiers import DESCRIPTIONS
from eigenvote.report.sections.concerns import too_few_selected
from eigenvote.report.sections.data import adaptation, removal
from eigenvote.report.sections.summary import class_sizes
from eigenvote.settings.schema import NETWORK


def methods(run: Run) -> str:
    return " ".join([*_features(run), *_classifiers(run), *_evaluation(run), *_side_analyses(run)])


def _features(run: Run) -> Iterator[str]:
    study = run.study
    yield (
        f"{'Simulated data' if run.simulated else 'The data'} were analysed with eigenvote {__version__} "
        f"({study.protocol} protocol, seed {study.seed}). The training cohort had "
        f"{counted(len(run.labels(TRAIN)), 'labelled sample')} ({class_sizes(run, TRAIN)})."
    )
    for name, cohort in run.cohorts.items():
        if TRANSFORMS[cohort.scale] != "none":
            yield f"The {MEANINGS[cohort.scale]} of {name} were transformed as {TRANSFORMS[cohort.scale]}."
    if removed := removal(run):
        yield removed
    if run.modules is None:
        yield f"The input was {counted(len(run.module_names), 'ready-made eigengene')}."
    else:
        yield from _modules(run, run.modules)
    if getattr(run.model.features.projection, "ranks", None) is not None:
        yield "Eigengenes and classifiers read each gene through its rank within the sample."
    if markers := run.markers:
        yield (
            "Ridge regression of the class on the most significant features added "
            f"{counted(len(markers), 'marker eigengene')}."
        )


def _modules(run: Run, modules: Modules) -> Iterator[str]:
    study, settings = run.study, run.study.modules
    test = f"A moderated {'t' if len(run.class_names) == 2 else 'F'} test"
    yield (
        f"{test} ranked the {counted(run.cohorts[TRAIN].values.shape[1], 'feature')}, and each gene was "
        "represented by its most significant one."
    )
    rule = f"The best {study.genes.keep:.1%} of the ranking"
    if study.selection.filter:
        yield f"Genes were {_selected(run)}."
        if fallback := too_few_selected(run):
            yield fallback
        if not run.unselected:
            rule = "The selection in the whole training cohort"
    yield f"{rule}, up to {study.genes.max:,} genes, gave {counted(len(modules.labels), 'gene')}."
    classes = run.cohorts[TRAIN].labels[run.tables["module_samples"]["sample"]].unique()
    correlation = "Pearson" if settings.correlation == "pearson" else "biweight"
    yield (
        "Weighted coexpression network analysis (Langfelder and Horvath 2008) of "
        f"{'all training' if len(classes) > 1 else 'the ' + classes[0]} samples found "
        f"{counted(len(run.module_names), 'module')} ({settings.network} network, {correlation} "
        f"correlation, soft power {modules.power:g}, minimum size {settings.min_size}, merging at "
        f"{settings.merge_height:g}). Each module's eigengene was its first principal component, with "
        "the classes weighted equally."
    )


def _selected(run: Run) -> str:
    settings = run.study.selection
    return (
        "selected over an interaction network under an Ising prior (Lan et al. 2016; method "
        f"{settings.method}) at a Bayesian false discovery rate of {settings.fdr:g}"
    )


def _classifiers(run: Run) -> Iterator[str]:
    if run.model.network is not None:
        settings = run.study.networks
        voters = f"{counted(settings.voters, 'voter')}, each the consensus of"
        networks = counted(settings.count, "bootstrap network")
        if run.markers:
            yield (
                "Bayesian networks of linear Gaussian eigengenes with a softmax class node were learned by "
                "forward selection on BIC. The call was the class of highest mean posterior over "
                f"{voters} {networks}. The log odds were shrunk towards the class frequencies as far as "
                "suited marker eigengenes refitted in inner folds."
                + " The classes were then given equal prior probability."
                * (settings.prior == "equal")
            )
        else:
            yield (
                "Following Agrahari et al. (2018), eigengenes were cut into three levels by Hartemink's "
                "method, and Bayesian networks were learned by hill climbing on the BDe score. The call "
                f"was the majority of {voters} the best third of {networks}."
            )
    if others := [DESCRIPTIONS[name] for name in run.model.classifiers if name != NETWORK]:
        yield f"{'Also fitted' if run.model.network else 'Fitted'}: {'; '.join(others)}."


def _evaluation(run: Run) -> Iterator[str]:
    if folds := run.study.validation.folds:
        grouped = ", grouped by patient" * (run.cohorts[TRAIN].patients is not None)
        yield (
            f"All of these learned steps were repeated within each of {folds} stratified outer "
            f"folds{grouped}."
        )
    for name in run.tests:
        yield f"The test cohort {name} ({class_sizes(run, name)}) was standardised {adaptation(run, name)}."
    yield "Confidence intervals are Wilson's at 95%, for AUC with DeLong's variance."
    if len(run.tables["comparisons"]):
        yield "Classifiers were compared by McNemar's exact test and DeLong's test."
    if len(run.tables["preservation"]):
        yield "Module preservation followed Langfelder et al. (2011), with 100 permutations."
    if run.study.gene_sets:
        yield (
            "Gene sets were tested by the hypergeometric test against the genes among which modules were "
            "sought."
        )
    yield "Adjusted p-values are Benjamini and Hochberg's."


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
