import os
import subprocess
import sys
import threading
from collections import defaultdict
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.loading import load_cohort
from eigenvote.io.sources import fetch_sources
from eigenvote.model.adaptation import Adapt, adapt
from eigenvote.model.fitting import fit
from eigenvote.model.scoring import score
from eigenvote.model.training_set import gather_training
from eigenvote.settings.study import DEFAULTS, Study
from eigenvote.study.reading import read_cohort

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def shared_data():
    """Real cohorts and R's results on them, which cannot ship with the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def real_cohort(shared_data):
    """A folder of the real data as a cohort, read once."""

    @cache
    def read(folder, label="label", training=True):
        names = {"expression": "expression.tsv.gz", "samples": "samples.tsv", "annotation": "features.tsv"}
        paths = {key: shared_data / folder / name for key, name in names.items()}
        files = {key: str(path) for key, path in paths.items() if path.exists()}
        study = Study.in_memory(train=files | {"label": label})
        return read_cohort(Path(folder).name, study.train["train"], study, training=training)

    return read


@pytest.fixture(scope="session")
def fit_model():
    """A model of these cohorts under a study's settings, by default the network alone."""

    def fitted(*cohorts, **settings):
        small = {"genes": {"keep": 0.5}, "networks": {"count": 30, "voters": 3}}
        study = Study.in_memory(**small | {"classifiers": ["bayesian_network"]} | settings)
        return fit(gather_training(cohorts, study).cohorts, study, threads=1)[0]

    return fitted


@pytest.fixture(scope="session")
def score_new():
    """Score a cohort as `eigenvote predict` does."""

    def scores(model, cohort, reference=None, *, same_platform=False):
        how = Adapt.of(reference, same_platform)
        return score(model, cohort, adapt(model, cohort, how, limits=DEFAULTS.limits, reference=reference))

    return scores


@pytest.fixture(scope="session")
def r_results():
    """R's results on simulated input, beside the scripts that made them."""
    return ROOT / "tests" / "reference"


@pytest.fixture(scope="session")
def run_workflow():
    """Run Snakemake in a folder on a study (a dict, a file, or None for the built-in one).

    Returns the finished process, with both of its streams in `stdout`.
    """

    def run(folder, study, *flags, cores=1, succeeds=True, environment=None):
        command = [
            sys.executable,
            "-m",
            "snakemake",
            "--snakefile",
            ROOT / "Snakefile",
            "--cores",
            str(cores),
        ]
        if isinstance(study, dict):
            (folder / "study.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
            study = "study.yaml"
        done = subprocess.run(
            [*command, *([f"--configfile={study}"] if study else []), *flags],
            cwd=folder,
            env=os.environ | (environment or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode == 0) == succeeds, done.stdout
        return done

    return run


@pytest.fixture(scope="session")
def r_table(r_results):
    """A table of reference/genes, by its name."""
    return lambda name: pd.read_csv(r_results / "genes" / f"{name}.tsv", sep="\t", index_col=0)


@pytest.fixture(scope="session")
def simulate_cohort():
    """Simulated samples of one fixed biology: three modules, of which two follow the class, and markers.

    `platform` seeds an offset and a gain for each gene; 0 is the training platform.
    """

    def simulate(sizes=(50, 50), *, seed=0, platform=0, absolute=True, effect=1.0):
        biology, draws = np.random.default_rng(99), np.random.default_rng(seed)
        classes = draws.permutation(np.repeat(range(len(sizes)), sizes))
        modules = np.repeat(range(4), [40, 30, 30, 200])
        levels, loadings = biology.normal(8, 2, 300), biology.uniform(0.5, 0.9, 300) * (modules < 3)
        markers = biology.normal(0, 0.9, (5, 300)) * (np.arange(300) >= 250)
        shifts = biology.normal(0, 0.8, (5, 4)) * [1, 1, 0, 0]
        activity = draws.normal(size=(len(classes), 4)) + effect * shifts[classes]
        values = activity[:, modules] * loadings + effect * markers[classes]
        values += draws.normal(0, 0.6, values.shape)
        if platform:
            quirks = np.random.default_rng(platform)
            values = values * quirks.uniform(1, 1.5, 300) + quirks.normal(-2, 0.4, 300)
        genes = pd.Index([f"G{number}" for number in range(300)])
        samples = pd.Index([f"S{seed}_{number}" for number in range(len(classes))])
        labels = pd.Series(np.array(list("abcde"))[classes], samples)
        frame = pd.DataFrame(values + levels * absolute, samples, genes)
        return Cohort(
            f"cohort{seed}", frame, genes.to_series(), labels.to_frame("label"), labels, absolute=absolute
        )

    return simulate


SCHEMA = yaml.safe_load((ROOT / "workflow/schemas/cohort.schema.yaml").read_text())


def defaults(section):
    keys = SCHEMA["$defs"][section]["properties"]
    return {key: entry["default"] for key, entry in keys.items() if "default" in entry}


@pytest.fixture
def limits():
    return defaults("limits")


class Handler(BaseHTTPRequestHandler):
    """Gives a path's answers in turn, then the last again: bytes, a status, or a function to call."""

    def do_GET(self):
        self.server.asked.append((self.path, self.headers.get("Range")))
        answers = self.server.answers[self.path] or [404]
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if callable(answer):
            answer(self)
        else:
            self.send(*((answer, b"") if isinstance(answer, int) else (200, answer)))

    def send(self, status, body, **headers):
        self.send_response(status)
        for key, value in ({"Content_Length": len(body)} | headers).items():
            self.send_header(key.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path):
    """A loopback server. Its `downloads` send every address to it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.answers, running.asked = defaultdict(list), []
        running.base = f"http://127.0.0.1:{running.server_port}"
        names = ("geo", "geo_query", "cbioportal", "ncbi_genes", "hgnc_genes")
        running.downloads = defaults("downloads") | {name: f"{running.base}/{name}" for name in names}
        running.downloads |= {"cache": str(tmp_path / "cache"), "retry_wait": 0}
        threading.Thread(target=running.serve_forever, args=(0.005,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def write(tmp_path):
    """Save text, bytes or a frame under a name, and give its path."""

    def save(content, name="table.tsv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(sep="\t")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def load(write, limits):
    """Load a cohort from its settings. Frames stand for files: `expression` has its samples in rows."""

    def run(name="train", *, seed=1, downloads=None, limit=None, batches=(), **spec):
        for key, value in spec.items():
            if isinstance(value, pd.DataFrame):
                table = value.T.rename_axis("probe") if key == "expression" else value
                spec[key] = write(table, f"{name}_{key}.tsv")
        spec = defaults("cohort") | {k: str(v) if isinstance(v, Path) else v for k, v in spec.items()}
        sources = fetch_sources(spec, downloads=downloads or {})
        return load_cohort(
            name,
            spec,
            sources,
            training=name == "train",
            seed=seed,
            limits=limits | (limit or {}),
            batches=batches,
        )

    return run


@pytest.fixture
def intensities():
    """Simulated log2 intensities, 24 samples x 300 genes."""
    draws = np.random.default_rng(0)
    values = draws.uniform(4, 13, 300) + draws.normal(0, 0.6, (24, 300))
    return pd.DataFrame(values.round(4), [f"S{n}" for n in range(24)], [f"G{n}" for n in range(300)])


@pytest.fixture
def sheet(intensities):
    fields = {
        "label": ["case", "control"] * 12,
        "site": ["north"] * 8 + ["south"] * 8 + ["east"] * 8,
        "person": [f"P{n // 2}" for n in range(24)],
        "title": [f"donor {n}, {'tumour' if n % 3 else 'normal'}" for n in range(24)],
    }
    return pd.DataFrame(fields, intensities.index.rename("sample"))


@pytest.fixture
def series_matrix():
    """The text of a series matrix whose characteristics shift rows between its two samples."""
    return (
        '!Series_title\t"Simulated"\n!Series_summary\t"One line\r\nand another"\n\n'
        '!Sample_title\t"first\r\nsample"\t"second"\n!Sample_geo_accession\t"GSM1"\t"GSM2"\n'
        '!Sample_characteristics_ch1\t"disease state: AML"\t"age: 61"\n'
        '!Sample_characteristics_ch1\t""\t"Disease State: MDS"\n'
        '!Sample_platform_id\t"GPL9"\t"GPL9"\n!Sample_data_row_count\t"3"\t"3"\n'
        '!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\n'
        '"007"\t1.5\t2.5\n"008"\tnull\t3\n"009"\t4\t\n!series_matrix_table_end\n'
    )
