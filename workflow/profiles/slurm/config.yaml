# snakemake --profile workflow/profiles/slurm --configfile STUDY.yaml
# Rules declare their own memory. Add your site's slurm_account and slurm_partition under default-resources.
executor: slurm
jobs: 32
# Shared among the splits, this gives each of the default six splits four threads.
cores: 24
local-cores: 1
latency-wait: 60
default-resources:
  runtime: 1h
# Most jobs take seconds, so the executor's first pause of 40 would be most of the run.
slurm-init-seconds-before-status-checks: 5
