# Score what each split did not learn from, and write the run's tables and its model.

TABLES = """
    metrics repeats class_metrics confusion comparisons predictions voters voters_on_tests
    modules eigengenes eigengene_weights coverage signature
    network_modules node_weights nodes contributions module_effects operating_points
""".split() + ["clinical_gain"] * bool(STUDY["clinical"])
UNSEEN = {
    "train": TRAINING,
    "tests": TESTS,
    "splits": rules.choose_genes.output.splits,
    "training": rules.choose_genes.output.training,
    "findings": rules.check.output.findings,
}
SCORING_SETTINGS = (*MODEL_SETTINGS, "train", "tests", "limits.min_gene_overlap", "limits.min_reference")


rule score_cohorts:
    """Score every cohort, measure every classifier, and save the model with its validation and networks."""
    input:
        **MODEL,
        **UNSEEN,
        selection=SELECTION,
        descriptions=f"{WORK}/descriptions.pickle",
    output:
        **{table: f"{RESULTS}/{table}.tsv" for table in TABLES if table not in OUTCOME.get("unwritten", ())},
        evaluation=f"{WORK}/evaluation.pickle",
        model=f"{RESULTS}/model.eigenvote",
        networks=f"{RESULTS}/networks/{LISTING}",
    log:
        f"{LOGS}/score_cohorts.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: CORES
    resources:
        mem_mb=memory(5),
    params:
        study=lambda wildcards: settings(*SCORING_SETTINGS, "saved_classifiers", "validation"),
        code=code("evaluation"),
    script:
        "../../scripts/score_cohorts.py"


if STUDY["panel"]:

    rule cut_panel:
        """Drop genes greedily, and score each panel on what its split did not learn from."""
        input:
            **UNSEEN,
            features=rules.find_modules.output[0],
            dictionary=rules.check.output.dictionary,
        output:
            model=f"{RESULTS}/panel.eigenvote",
            panel=f"{RESULTS}/panel.tsv",
            panel_genes=f"{RESULTS}/panel_genes.tsv",
            tables=f"{WORK}/panel.pickle",
        log:
            f"{LOGS}/cut_panel.log",
        conda:
            ENVIRONMENT
        threads: CORES
        resources:
            mem_mb=memory(5),
        params:
            study=lambda wildcards: settings(*SCORING_SETTINGS, "panel", "networks", "has_network")
            | {"limits": {"min_gene_overlap": 0, "min_reference": STUDY["limits"]["min_reference"]}},
            code=code("evaluation"),
        script:
            "../../scripts/cut_panel.py"


if STUDY["subtypes"]:

    rule find_subtypes:
        """Fit a hidden subtype node over one class's eigengenes."""
        input:
            **MODEL,
            evaluation=rules.score_cohorts.output.evaluation,
        output:
            samples=f"{RESULTS}/subtypes.tsv",
            profiles=f"{RESULTS}/subtype_profiles.tsv",
            tables=f"{WORK}/subtypes.pickle",
        log:
            f"{LOGS}/find_subtypes.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=memory(2),
        params:
            study=settings(*MODEL_SETTINGS, "subtypes"),
            code=code("evaluation"),
        script:
            "../../scripts/find_subtypes.py"
