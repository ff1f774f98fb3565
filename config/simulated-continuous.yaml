# A lesion's size. The data are simulated: the workflow writes these files itself. See docs/outcomes.md.
name: simulated-continuous
outcome: continuous

train:
  expression: results/simulated/input/simulated_series_matrix.txt
  annotation: results/simulated/input/simulated.annot
  label: lesion_mm

tests:
  simulated_rnaseq:
    expression: results/simulated/input/simulated_counts.tsv
    samples: results/simulated/input/simulated_samples.tsv
    label: lesion_mm

gene_sets: results/simulated/input/simulated_pathways.gmt
