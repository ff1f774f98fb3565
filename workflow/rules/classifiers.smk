# Fit the classifiers of every split.

# The two jobs run side by side, but for the paper's bootstrap, which needs every core.
HALF = max(1, CORES // 2)


rule fit_network:
    """Fit the Bayesian network, or under the paper's protocol the vote of several."""
    input:
        splits=rules.choose_genes.output.splits,
        features=rules.find_modules.output[0],
    output:
        directory(f"{WORK}/networks"),
    log:
        f"{LOGS}/fit_network.log",
    conda:
        ENVIRONMENT
    threads: CORES if STUDY["protocol"] == "paper" else HALF
    resources:
        mem_mb=memory(4),
    params:
        study=settings("networks", "has_network", "protocol", "seed"),
        code=code("model"),
    script:
        "../../scripts/fit_network.py"


rule fit_comparators:
    """Fit the SVMs and the other classifiers."""
    input:
        splits=rules.choose_genes.output.splits,
        features=rules.find_modules.output[0],
    output:
        directory(f"{WORK}/comparators"),
    log:
        f"{LOGS}/fit_comparators.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: HALF
    resources:
        mem_mb=memory(8),
    params:
        study=settings("comparators", "tnc", "seed"),
        code=code("model"),
    script:
        "../../scripts/fit_comparators.py"


# What a job needs to put a split's model together.
MODEL = {
    "features": rules.find_modules.output[0],
    "classifiers": [*rules.fit_network.output, *rules.fit_comparators.output],
    "dictionary": rules.check.output.dictionary,
}
MODEL_SETTINGS = ("name", "protocol", "seed", "classifiers", "calls", "clinical")
