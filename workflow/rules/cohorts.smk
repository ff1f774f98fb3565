# From accessions and files to checked cohorts.


rule simulate:
    """Write the built-in study's simulated files."""
    output:
        expand(
            f"{SIMULATED}/{{file}}",
            file=[
                "simulated_series_matrix.txt",
                "simulated.annot",
                "simulated_counts.tsv",
                "simulated_samples.tsv",
                "simulated_pathways.gmt",
                "planted_modules.tsv",
            ],
        ),
    log:
        f"{SIMULATED}/simulate.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        folder=lambda wildcards, output: str(Path(output[0]).parent),
        code=stamp(LIBRARY / "study" / "simulated.py"),
    script:
        "../../scripts/simulate.py"


rule download:
    """Fetch what a cohort names into the shared cache, on a machine that has the network."""
    input:
        lambda wildcards: input_files(*cohort_paths(wildcards.cohort)),
    output:
        touch(f"{WORK}/downloaded/{{cohort}}"),
    log:
        f"{LOGS}/download.{{cohort}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
    params:
        cohort=lambda wildcards: COHORTS[wildcards.cohort],
        files=lambda wildcards: cohort_fingerprint(wildcards.cohort),
        untracked=untracked("downloads"),
        code=code("io"),
    script:
        "../../scripts/download.py"


# Several training cohorts may need a table of gene ids, and so the network.
LINKS_GENES = len(STUDY["train"]) > 1


rule read_training:
    """Read, label and transform the training cohorts, link their gene ids, and find their near-copies."""
    input:
        cohort_inputs(*STUDY["train"]),
        input_files(STUDY["gene_ids"]) * LINKS_GENES,
    output:
        TRAINING,
    log:
        f"{LOGS}/read_training.log",
    priority: 1
    localrule: LINKS_GENES
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=reading_memory(*STUDY["train"]),
    params:
        study=lambda wildcards: reading_settings(*STUDY["train"])
        | settings(
            "train",
            "remove",
            "limits.max_correlation",
            *READING_LIMITS,
            *["gene_ids", "limits.min_reference"] * LINKS_GENES,
        ),
        files=cohort_fingerprint(*STUDY["train"]),
        gene_tables=fingerprint(*GENE_TABLES * LINKS_GENES),
        untracked=untracked("downloads"),
        code=code("model"),
    script:
        "../../scripts/read_training.py"


rule read_cohort:
    """Read, label and transform a test cohort."""
    input:
        lambda wildcards: cohort_inputs(wildcards.cohort),
    output:
        f"{WORK}/cohorts/{{cohort}}.pickle",
    log:
        f"{LOGS}/read_cohort.{{cohort}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=lambda wildcards: reading_memory(wildcards.cohort),
    params:
        cohort=lambda wildcards: COHORTS[wildcards.cohort],
        study=lambda wildcards: reading_settings(wildcards.cohort) | settings("remove"),
        files=lambda wildcards: cohort_fingerprint(wildcards.cohort),
        untracked=untracked("downloads"),
        code=code("cohorts"),
    script:
        "../../scripts/read_cohort.py"


if STUDY["gene_sets"]:

    rule read_gene_sets:
        """Read the gene sets, in the training cohort's gene ids."""
        input:
            train=TRAINING,
            files=input_files(STUDY["gene_sets"], STUDY["gene_ids"]),
        output:
            f"{WORK}/gene_sets.pickle",
        log:
            f"{LOGS}/read_gene_sets.log",
        localrule: True
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=memory(2),
        params:
            study=lambda wildcards: settings("gene_sets", "gene_ids"),
            files=fingerprint(STUDY["gene_sets"], *GENE_TABLES),
            untracked=untracked("downloads"),
            code=code("evaluation"),
        script:
            "../../scripts/read_gene_sets.py"


if STUDY["interactions"]:

    rule read_interactions:
        """Read the interaction network, in the training cohort's gene ids."""
        input:
            train=TRAINING,
            files=input_files(STUDY["interactions"], STUDY["gene_ids"]),
        output:
            f"{WORK}/interactions.pickle",
        log:
            f"{LOGS}/read_interactions.log",
        localrule: True
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=lambda wildcards, input: int(600 + 20 * input.size_mb),
        params:
            study=lambda wildcards: settings("interactions", "gene_ids"),
            files=fingerprint(STUDY["interactions"], *GENE_TABLES),
            untracked=untracked("downloads"),
            code=code("selection"),
        script:
            "../../scripts/read_interactions.py"


CHECKED_SETTINGS = """
    outcome survival protocol seed positive
    train tests gene_ids remove genes modules selection validation subtypes traits limits
    calls clinical
""".split()


rule check:
    """Link the cohorts' gene ids, and find every problem before any heavy work."""
    input:
        train=TRAINING,
        tests=TESTS,
        table=input_files(STUDY["gene_ids"]),
    output:
        dictionary=f"{WORK}/dictionary.pickle",
        findings=f"{WORK}/findings.pickle",
    log:
        f"{LOGS}/check.log",
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4),
    params:
        study=lambda wildcards: settings(*CHECKED_SETTINGS),
        networks=[STUDY["networks"].get(key) for key in ("voters", "prior")],
        files=fingerprint(*GENE_TABLES),
        untracked=untracked("downloads", "networks"),
        code=code("study"),
    script:
        "../../scripts/check.py"


# Learning waits for the check, but must not be redone whenever the check is, as for a new test cohort.
# `ancient` would not do: Snakemake then overlooks changed settings in every job after the check.
# So once the marker exists it has no rule, and its tie to the check is cut.
if not Path(clearance()).exists():

    rule clear_for_learning:
        input:
            rules.check.output,
            [f"{WORK}/{key}.pickle" for key in KNOWLEDGE],
        output:
            touch(clearance()),
        localrule: True
