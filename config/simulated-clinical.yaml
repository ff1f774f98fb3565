# Does expression add to age and grade? The data are simulated: the workflow writes these files itself.
# See docs/clinical.md.
name: simulated-clinical
positive: case
clinical: [age, grade]

train:
  expression: results/simulated/input/simulated_series_matrix.txt
  annotation: results/simulated/input/simulated.annot
  label: disease state

tests:
  simulated_rnaseq:
    expression: results/simulated/input/simulated_counts.tsv
    samples: results/simulated/input/simulated_samples.tsv
    label: diagnosis

classifiers: [bayesian_network]
