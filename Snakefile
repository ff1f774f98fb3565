from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/study.smk"
include: "workflow/rules/cohorts.smk"
include: "workflow/rules/modules.smk"
include: "workflow/rules/classifiers.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/report.smk"


onstart:
    start_job_server()
    end_promptly()


rule all:
    default_target: True
    input:
        rules.write_report.output,
        [path for path in every_output() if Path(path).parent == Path(RESULTS)],


refuse(list(results_folder["folder_problems"](Path(RESULTS), every_output(), every_input())))
