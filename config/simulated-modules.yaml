# Modules alone. The data are simulated: the workflow writes these files itself. See docs/outcomes.md.
name: simulated-modules
outcome: none

train:
  expression: results/simulated/input/simulated_series_matrix.txt
  annotation: results/simulated/input/simulated.annot

tests:
  simulated_rnaseq:
    expression: results/simulated/input/simulated_counts.tsv
    samples: results/simulated/input/simulated_samples.tsv

gene_sets: results/simulated/input/simulated_pathways.gmt
