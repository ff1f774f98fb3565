# What is known of the modules, and the report.


report: "../report/workflow.rst"


rule describe_modules:
    """List each module's genes, hubs, edges and gene sets, and test whether it holds in each test cohort."""
    input:
        training=rules.choose_genes.output.training,
        features=rules.find_modules.output[0],
        tests=TESTS,
        dictionary=rules.check.output.dictionary,
        gene_sets=rules.read_gene_sets.output[0] if STUDY["gene_sets"] else [],
    output:
        hubs=report(f"{RESULTS}/hubs.tsv", "../report/hubs.rst", category="Modules"),
        enrichment=report(f"{RESULTS}/enrichment.tsv", "../report/enrichment.rst", category="Modules"),
        preservation=report(f"{RESULTS}/preservation.tsv", "../report/preservation.rst", category="Modules"),
        edges=f"{RESULTS}/module_edges.tsv",
        gene_sets=f"{RESULTS}/modules.gmt",
        tables=f"{WORK}/descriptions.pickle",
    log:
        f"{LOGS}/describe_modules.log",
    conda:
        ENVIRONMENT
    threads: HALF
    resources:
        mem_mb=memory(3),
    params:
        study=settings("modules", "protocol", "seed"),
        code=code("evaluation"),
    script:
        "../../scripts/describe_modules.py"


if STUDY["stability"]:

    rule measure_stability:
        """Find the modules again on fewer and fewer of the genes."""
        input:
            training=rules.choose_genes.output.training,
            features=rules.find_modules.output[0],
        output:
            table=f"{RESULTS}/stability.tsv",
            tables=f"{WORK}/stability.pickle",
        log:
            f"{LOGS}/measure_stability.log",
        conda:
            ENVIRONMENT
        threads: CORES
        resources:
            mem_mb=memory(5, networks=1),
        params:
            study=settings("modules", "protocol"),
            code=code("evaluation"),
        script:
            "../../scripts/measure_stability.py"


rule write_report:
    """Draw the figures and write the page. This job comes last, and clears what earlier settings left."""
    input:
        **MODEL,
        **UNSEEN,
        evaluation=rules.score_cohorts.output.evaluation,
        selection=SELECTION,
        tables=[
            rules.describe_modules.output.tables,
            *([rules.measure_stability.output.tables] if STUDY["stability"] else []),
            *([rules.cut_panel.output.tables] if STUDY["panel"] else []),
            *([rules.find_subtypes.output.tables] if STUDY["subtypes"] else []),
        ],
    output:
        page=report(f"{RESULTS}/report.html", "../report/page.rst", category="Report"),
        figures=report(
            directory(f"{WORK}/figures"), "../report/figure.rst", category="Figures", patterns=["{name}.svg"]
        ),
        listing=f"{RESULTS}/figures/{LISTING}",
        traits=report(f"{RESULTS}/traits.tsv", "../report/traits.rst", category="Modules"),
        samples=f"{RESULTS}/sample_quality.tsv",
        finished=f"{RESULTS}/{results_folder['FINISHED']}",
    log:
        f"{LOGS}/write_report.log",
    conda:
        ENVIRONMENT
    threads: min(CORES, 4)
    resources:
        mem_mb=memory(2),
    params:
        study=lambda wildcards: STUDY,
        knowledge=lambda wildcards: local_files(*KNOWLEDGE.values(), STUDY["gene_ids"]),
        simulated=any(Path(schema["source_of"](each)).is_relative_to(SIMULATED) for each in COHORTS.values()),
        every_output=lambda wildcards, input: every_output(),
        every_input=lambda wildcards, input: every_input(),
        code=code("report"),
    script:
        "../../scripts/write_report.py"
