# Time to death. The data are simulated: the workflow writes these files itself. See docs/outcomes.md.
name: simulated-survival
outcome: survival

train:
  expression: results/simulated/input/simulated_series_matrix.txt
  annotation: results/simulated/input/simulated.annot
  time: months
  event: status

tests:
  simulated_rnaseq:
    expression: results/simulated/input/simulated_counts.tsv
    samples: results/simulated/input/simulated_samples.tsv
    time: months
    event: status

gene_sets: results/simulated/input/simulated_pathways.gmt
