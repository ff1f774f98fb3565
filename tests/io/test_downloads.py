import gzip
import hashlib
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
import yaml
from typer.testing import CliRunner

from eigenvote.cli.main import app
from eigenvote.errors import InputError
from eigenvote.io.downloads import BLOCK, download
from eigenvote.io.sources import addresses, fetch_sources

TABLE = gzip.compress(b"gene\tS1\nA\t1\n" * 50)
MATRIX = "/geo/series/GSE15nnn/GSE15061/matrix/"
ANNOT = "/geo/platforms/GPLnnn/GPL9/annot/GPL9.annot.gz"
SUBMITTED = "/geo_query/query/acc.cgi?targ=self&acc=GPL9&form=text&view=full"
ANNOTATION = "^PLATFORM = GPL9\n!platform_table_begin\nID\tGene Symbol\n007\tTP53\n!platform_table_end\n"


def get(server, **settings):
    return download([f"{server.base}/file.gz"], server.downloads | settings)[1]


def cut(handler):
    handler.send(200, TABLE[:20], Content_Length=len(TABLE))


def encoded(body):
    return lambda handler: handler.send(200, body, Content_Encoding="gzip")


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("GSE15061", {}, "g/series/GSE15nnn/GSE15061/matrix/GSE15061_series_matrix.txt.gz"),
        ("gse781", {"platform": "GPL96"}, "g/series/GSEnnn/GSE781/matrix/GSE781-GPL96_series_matrix.txt.gz"),
        ("GSE1", {"geo_file": "family"}, "g/series/GSEnnn/GSE1/soft/GSE1_family.soft.gz"),
        ("GDS1507", {}, "g/datasets/GDS1nnn/GDS1507/soft/GDS1507.soft.gz"),
        ("GPL570", {}, "g/platforms/GPLnnn/GPL570/annot/GPL570.annot.gz"),
        ("cbioportal:brca_metabric", {}, "c/brca_metabric.tar.gz"),
        ("ftp://ftp.ncbi.nlm.nih.gov/geo/a.gz", {}, "https://ftp.ncbi.nlm.nih.gov/geo/a.gz"),
    ],
)
def test_addresses(name, options, expected):
    assert addresses(name, {"geo": "g/", "geo_query": "q", "cbioportal": "c"}, **options)[0] == expected


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (b"\n<!DOCTYPE html><html>Prove that you are human", "web page"),
        (b"<h1>Service unavailable</h1>", "web page"),
        (b'{"error":"rate limit"}', "message.*rate limit"),
        (cut, "cut off"),
        (encoded(gzip.compress(TABLE)[:-5]), "cut off"),
        (TABLE[:-5], "cut off"),
        (ANNOTATION.encode()[:-25], "cut off"),
        (b"", "empty"),
        (403, "403"),
        (429, "429"),
        (503, "503"),
    ],
)
def test_a_bad_answer_is_tried_again_a_few_times_and_never_cached(server, answer, cause):
    server.answers["/file.gz"] = [answer]
    with pytest.raises(InputError, match=f"{server.base}/file.gz in 3 .*{cause}.*by hand"):
        get(server, retries=2)
    assert len(server.asked) == 3
    server.answers["/file.gz"] = [answer, TABLE]
    assert get(server).read_bytes() == TABLE


@pytest.mark.parametrize(
    ("name", "sent", "kept"),
    [("a.gz", gzip.compress(TABLE), TABLE), ("a.gz", TABLE, TABLE), ("a.tsv", TABLE, gzip.decompress(TABLE))],
    ids=["compressed twice", "only labelled", "plain"],
)
def test_a_content_encoding_is_not_cached(server, name, sent, kept):
    server.answers[f"/{name}"] = [encoded(sent)]
    assert download([f"{server.base}/{name}"], server.downloads)[1].read_bytes() == kept


@pytest.mark.parametrize("address", ["http://[127.0.0.1/x", "http://127.0.0.1:port/x", "https:///x"])
def test_a_malformed_address_is_refused(server, address):
    with pytest.raises(InputError, match="not a valid address"):
        download([address], server.downloads)


def test_a_missing_file_is_asked_for_once(server):
    with pytest.raises(InputError, match=f"{server.base}/file.gz .404.*by hand"):
        get(server)
    assert len(server.asked) == 1


def test_a_silent_server_times_out(server):
    server.answers["/file.gz"] = [lambda handler: time.sleep(0.3)]
    with pytest.raises(InputError, match="silent"):
        get(server, timeout=0.05, retries=0)


def test_unencrypted_addresses_need_leave(server, monkeypatch):
    monkeypatch.setattr("eigenvote.io.downloads.LOOPBACK", ())
    server.answers["/file.gz"] = [TABLE]
    with pytest.raises(InputError, match="allow_http"):
        get(server)
    assert not server.asked
    assert get(server, allow_http=True).read_bytes() == TABLE


def test_jobs_share_one_download_until_it_is_damaged(server):
    server.answers["/file.gz"] = [TABLE]
    with ThreadPoolExecutor(3) as pool:
        (path,) = set(pool.map(get, [server] * 3))
    assert len(server.asked) == 1
    path.write_bytes(TABLE[:-1])
    assert get(server).read_bytes() == TABLE


def test_a_killed_download_is_carried_on(server):
    content = os.urandom(2 * BLOCK).hex().encode()
    killed = threading.Event()

    def stall(handler):
        handler.send(200, content[: 2 * BLOCK], Content_Length=len(content), ETag='"v1"')
        killed.wait(60)

    def rest(handler):
        assert handler.headers["If-Range"] == '"v1"'
        handler.send(206, content[int(handler.headers["Range"][6:-1]) :])

    server.answers["/file.gz"] = [stall, rest]
    call = f"download(['{server.base}/file.gz'], {server.downloads})"
    with subprocess.Popen(
        [sys.executable, "-c", f"from eigenvote.io.downloads import download; {call}"]
    ) as job:
        while job.poll() is None and not any(
            part.stat().st_size for part in Path(server.downloads["cache"]).glob("*/*.part")
        ):
            time.sleep(0.02)
        job.kill()
    killed.set()
    assert get(server).read_bytes() == content
    assert server.asked[1][1] in (f"bytes={BLOCK}-", f"bytes={2 * BLOCK}-")


def test_an_accession_brings_its_platform_and_then_works_offline(server, load, series_matrix):
    packed = gzip.compress(series_matrix.encode())
    server.answers[f"{MATRIX}GSE15061_series_matrix.txt.gz"] = [packed]
    server.answers[SUBMITTED] = [ANNOTATION.encode()]
    spec = {"expression": "GSE15061", "label": "disease state", "downloads": server.downloads}
    cohort = load(**spec)
    assert cohort.genes.dropna().to_dict() == {"007": "TP53"}
    assert hashlib.sha256(packed).hexdigest() in cohort.checksums.values()
    server.asked.clear()
    assert load(**spec).genes.equals(cohort.genes)
    assert load(**spec, annotation="none").genes.tolist() == ["007", "008", "009"]
    assert [path for path, _ in server.asked] == [ANNOT]
    with pytest.raises(InputError, match=r"no platform GPL8.*GPL9"):
        load(**spec, platform="GPL8")


def test_a_series_of_several_platforms_lists_them(server, load, series_matrix):
    server.answers[MATRIX] = [b"<html>GSE15061-GPL9_series_matrix.txt.gz GSE15061-GPL10_series_matrix.txt.gz"]
    server.answers[f"{MATRIX}GSE15061-GPL9_series_matrix.txt.gz"] = [series_matrix.encode()]
    spec = {"expression": "GSE15061", "annotation": "none", "downloads": server.downloads}
    with pytest.raises(InputError, match=r"several platforms: GPL10, GPL9\. Choose one with `platform`"):
        load("test", **spec)
    assert load("test", **spec, platform="GPL9").values.shape == (2, 3)


def test_ncbi_counts_take_their_labels_from_the_empty_series(server, load, series_matrix):
    empty = series_matrix.replace('"3"', '"0"').split('"007"')[0] + "!series_matrix_table_end\n"
    server.answers[f"{MATRIX}GSE15061_series_matrix.txt.gz"] = [empty.encode()]
    query = "type=rnaseq_counts&acc=GSE15061&format=file&file=GSE15061_raw_counts_GRCh38.p13_NCBI.tsv.gz"
    server.answers[f"/geo_query/download/?{query}"] = [b"GeneID\tGSM2\tGSM1\n1\t900\t0\n2\t5\t800\n"]
    spec = {"expression": "GSE15061", "label": "disease state", "downloads": server.downloads}
    with pytest.raises(InputError, match="geo_file: counts"):
        load(**spec)
    cohort = load(**spec, geo_file="counts")
    assert (cohort.labels.to_dict(), cohort.scale) == ({"GSM2": "MDS", "GSM1": "AML"}, "counts")


def test_every_absent_file_is_named_at_once(write, tmp_path):
    write("", "samples.tsv")
    spec = {"expression": str(tmp_path / "x/y.tsv"), "samples": str(tmp_path / "sample.tsv")}
    with pytest.raises(InputError, match=r"(?s)`expression`.*`samples`.*Did you mean 'samples\.tsv'"):
        fetch_sources(spec, downloads={})


def unmeasured(body):
    def answer(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + body)

    return answer


def test_a_body_without_a_length_is_confirmed_and_never_cached_for_good(server):
    whole = b"gene\tS1\nA\t1\nB\t2\n"
    part = whole[:-4]
    server.answers["/file.gz"] = [unmeasured(part)]
    assert get(server).read_bytes() == part
    server.answers["/file.gz"] = [unmeasured(whole)]
    assert get(server).read_bytes() == whole
    server.answers["/file.gz"] = [503]
    assert get(server).read_bytes() == whole
    server.answers["/file.gz"] = [unmeasured(part), unmeasured(whole)]
    assert get(server, cache=server.downloads["cache"] + "2").read_bytes() == whole


@pytest.mark.parametrize("bad", [b"Too many requests, try later\n", b"gene\tS1\tS2\nA\t1\t2\nB\t3"])
def test_a_download_that_cannot_be_read_is_fetched_again(server, load, bad):
    server.answers["/x.tsv"] = [bad, b"gene\tS1\tS2\nA\t1\t2\nB\t3\t4\n"]
    spec = {"expression": f"{server.base}/x.tsv", "downloads": server.downloads}
    with pytest.raises(InputError):
        load("test", **spec)
    assert load("test", **spec).values.shape == (2, 2)
    with pytest.raises(InputError, match="`label`"):
        load("test", **spec, label="mistyped")
    load("test", **spec)
    assert len(server.asked) == 2


def test_a_passing_404_does_not_leave_the_submitters_table_in_place_of_the_annotation(server, load):
    def table(heading, gene):
        return ANNOTATION.replace("Gene Symbol", heading).replace("TP53", gene).encode()

    spec = {
        "expression": pd.DataFrame({"007": [5.5]}, ["S1"]),
        "annotation": "GPL9",
        "gene_column": "Gene ID",
    }
    server.answers[SUBMITTED] = [table("ENTREZ_GENE_ID", "1")]
    server.answers[ANNOT] = [404, 404, table("Gene ID", "2")]
    assert [load("test", **spec, downloads=server.downloads).genes["007"] for _ in range(2)] == ["1", "2"]


@pytest.mark.parametrize("page", [404, b"<html>Could not find a public or private accession", b"<html>GEO"])
def test_a_mistyped_platform_is_named_as_the_cause(server, load, page):
    server.answers[SUBMITTED] = [page]
    spec = {"expression": pd.DataFrame({"007": [5.5]}, ["S1"]), "downloads": server.downloads}
    with pytest.raises(InputError, match=r"GPL9.*check the accession"):
        load("test", **spec, annotation="GPL9")
    with pytest.raises(InputError, match="GPL57O is no file, and no GEO accession"):
        load("test", **spec, annotation="GPL57O")


def test_check_downloads_again_when_asked_to(server, write, intensities, sheet):
    server.answers["/x.tsv"] = [part.T.to_csv().encode() for part in (intensities[:20], intensities)]
    train = {"expression": f"{server.base}/x.tsv", "samples": str(write(sheet)), "label": "label"}
    study = {"name": "s", "positive": "case", "train": train, "downloads": server.downloads}
    path = str(write(yaml.safe_dump(study), "study.yaml"))
    for flags, samples in [([], 20), ([], 20), (["--refresh"], 24), ([], 24)]:
        assert f"train: {samples} samples" in CliRunner().invoke(app, ["check", path, *flags]).output
