#!/usr/bin/env bash
# Saves a small model of each protocol from the built-in simulated study, with what it predicts. Usage: make.sh FORMAT
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cd "$(mktemp -d)"
input=results/simulated/input
eigenvote init
eigenvote check study.yaml
awk -F'\t' 'NR < 3 || $1 ~ /[05]$/' $input/simulated_counts.tsv | cut -f1-13 >samples.tsv
[ -e "$here/simulated_samples.tsv" ] || cp samples.tsv "$here/simulated_samples.tsv"
awk -F'\t' '!/^sim/ || $2 ~ /[05]$/ && $2 !~ /\//' $input/simulated.annot >fifth.annot

for protocol in robust paper; do
  cat >study.yaml <<YAML
name: small
protocol: $protocol
positive: case
train: {expression: $input/simulated_series_matrix.txt, annotation: fifth.annot, label: disease state}
remove: {covariates: [age]}
genes: {max: 60}
modules: {min_size: 6, power: 4}
networks: {count: 20, voters: 2}
YAML
  eigenvote run study.yaml results/small/model.eigenvote
  cp results/small/model.eigenvote "$here/format$1-$protocol.eigenvote"
  python - "$here" "format$1-$protocol" <<'PYTHON'
import sys
import pandas as pd
from eigenvote import load_model
from eigenvote.model.scoring import score_new
from eigenvote.cohorts.loading import load_unlabelled

folder, name = sys.argv[1:]
samples = load_unlabelled(f"{folder}/simulated_samples.tsv")
model, reference = load_model(f"{folder}/{name}.eigenvote"), samples if "paper" in name else None
scores = score_new(model, samples, reference=reference, same_platform=False, least_overlap=0, fewest=3)
table = pd.DataFrame({key: each.probabilities[:, 1] for key, each in scores.predictions.items()}, samples.values.index)
table.round(8).to_csv(f"{folder}/{name}.tsv", sep="\t", index_label="sample")
PYTHON
done
