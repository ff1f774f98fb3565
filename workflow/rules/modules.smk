# From probes to eigengenes, in every split.


rule choose_genes:
    """Test the probes, keep the best, and collapse them to genes."""
    input:
        train=TRAINING,
        cleared=clearance(),
    output:
        splits=f"{WORK}/splits.pickle",
        training=directory(f"{WORK}/training"),
    log:
        f"{LOGS}/choose_genes.log",
    conda:
        ENVIRONMENT
    threads: CORES
    resources:
        mem_mb=memory(5),
    params:
        study=settings("outcome", "survival", "positive", "genes", "remove", "validation", "seed"),
        untracked=untracked("limits"),
        code=code("model"),
    script:
        "../../scripts/choose_genes.py"


if STUDY["interactions"]:

    rule select_genes:
        """Select genes and subnetworks from the p-values over the interaction network."""
        input:
            splits=rules.choose_genes.output.splits,
            training=rules.choose_genes.output.training,
            edges=rules.read_interactions.output[0],
        output:
            directory(f"{WORK}/selection"),
        log:
            f"{LOGS}/select_genes.log",
        conda:
            ENVIRONMENT
        threads: CORES
        resources:
            mem_mb=memory(5),
        params:
            study=settings("selection", "seed"),
            code=code("selection"),
        script:
            "../../scripts/select_genes.py"


SELECTION = rules.select_genes.output[0] if STUDY["interactions"] else []


rule find_modules:
    """Choose the soft power, find the modules, and fit their eigengenes."""
    input:
        splits=rules.choose_genes.output.splits,
        training=rules.choose_genes.output.training,
        selection=SELECTION if STUDY["selection"]["filter"] else [],
    output:
        directory(f"{WORK}/features"),
    log:
        f"{LOGS}/find_modules.log",
    conda:
        ENVIRONMENT
    threads: CORES
    resources:
        mem_mb=memory(5, networks=1),
    params:
        study=settings("modules", "protocol", "genes", "seed"),
        inner_folds=STUDY["networks"]["voters"] * (STUDY["protocol"] == "robust"),
        untracked=untracked("networks"),
        code=code("model"),
    script:
        "../../scripts/find_modules.py"
