#!/usr/bin/env bash
# Saves small models of the built-in simulated study, each with what `eigenvote predict` makes of a few samples.
# Run it with the release that is to be kept open. Usage: make.sh FORMAT
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
prefix=$here/format$1
cd "$(mktemp -d)"
input=results/simulated/input
eigenvote init
eigenvote check study.yaml
awk -F'\t' '!/^sim/ || $2 ~ /[05]$/ && $2 !~ /\//' $input/simulated.annot >fifth.annot
train="expression: $input/simulated_series_matrix.txt, annotation: fifth.annot"

# NAME, the file to keep, and the study's own settings. A model that exists is never replaced.
save() {
  [ -e "$prefix-$1.eigenvote" ] && return
  printf '%s\n' "name: $1" "genes: {max: 60}" "modules: {min_size: 6, power: 4}" "validation: {folds: 0}" \
    "networks: {count: 20, voters: 2}" "${@:3}" >study.yaml
  eigenvote run study.yaml "results/$1/$2"
  cp "results/$1/$2" "$prefix-$1.eigenvote"
}
two="train: {$train, label: disease state}"
save robust model.eigenvote "$two" "positive: case" "remove: {covariates: [age]}"
save paper model.eigenvote "$two" "positive: case" "remove: {covariates: [age]}" "protocol: paper"
save panel panel.eigenvote "$two" "positive: case" "panel: {genes: 25}"
# Three classes and no absolute levels. The older cases stand as the third class.
awk -F'\t' '/^!Sample_(geo|char)/ { row++; for (i = 2; i <= NF; i++) { gsub(/"|.*: /, "", $i); cell[row, i] = $i }; last = NF }
  END { print "sample,label"; for (i = 2; i <= last; i++) print cell[1, i] "," (cell[2, i] == "case" && cell[3, i] > 60 ? "old" : cell[2, i]) }' \
  $input/simulated_series_matrix.txt >three.csv
save ratios model.eigenvote "train: {$train, absolute: false, samples: three.csv, label: label}"
if [ "$1" -ge 2 ]; then
  counts="expression: $here/simulated_samples.tsv, samples: $input/simulated_samples.tsv"
  save several model.eigenvote "positive: case" \
    "train: [{name: array, $train, label: disease state}, {name: rnaseq, $counts, label: diagnosis}]"
  save survival model.eigenvote "outcome: survival" "train: {$train, time: months, event: status}"
fi

python - "$prefix" "$here/simulated_samples.tsv" <<'PYTHON'
import io
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pandas as pd

from eigenvote import load_model
from eigenvote.cli.main import app

prefix, samples = sys.argv[1:]
for model in Path(prefix).parent.glob(f"{Path(prefix).name}-*.eigenvote"):
    tables = {}
    for classifier in load_model(model).classifiers:
        for way in ["reference"] + ["alone"] * (not model.stem.endswith(("paper", "ratios"))):
            with redirect_stdout(io.StringIO()) as text:
                flags = ["--classifier", classifier] + ["--reference", samples] * (way == "reference")
                app(["predict", str(model), samples, *flags], standalone_mode=False)
            tables[classifier, way] = pd.read_csv(io.StringIO(text.getvalue()), sep="\t", index_col=0)
    table = pd.concat(tables, names=["classifier", "way"])
    table.filter(["predicted", "probability", "risk", "unusual"]).to_csv(model.with_suffix(".tsv"), sep="\t")
PYTHON
