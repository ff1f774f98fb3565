import errno
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import networkx
import pandas as pd
import pytest

from eigenvote.errors import InputError, system_message
from eigenvote.io.writing import check_targets, replacing, write_table
from eigenvote.modules.enrichment import read_gene_sets, write_gene_sets
from eigenvote.networks.export import write_graphml

TABLE, TEXT = pd.DataFrame({"sample": ["S1"]}), "sample\nS1\n"


def test_a_link_stays_a_link_and_its_file_keeps_its_mode(write, tmp_path):
    (file := write("old")).chmod(0o640)
    (link := tmp_path / "link").symlink_to(file)
    write_table(TABLE, link)
    assert (link.is_symlink(), file.read_text(), stat.S_IMODE(file.stat().st_mode)) == (True, TEXT, 0o640)


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    check_targets([pipe], inputs=[])
    with ThreadPoolExecutor(1) as reader:
        received = reader.submit(pipe.read_text)
        write_table(TABLE, pipe)
    assert (received.result(), pipe.is_fifo()) == (TEXT, True)


def test_nothing_is_written_among_the_files_of_an_input_folder(write, tmp_path):
    inside, outside = write("A\t1\n", "counts/a.txt"), write("A\t2\n", "b.txt")
    (inside.parent / "b.txt").symlink_to(outside)
    for target in (inside, outside, inside.parent / "calls.tsv"):
        with pytest.raises(InputError, match="input"):
            check_targets([target], inputs=[inside.parent])
    check_targets([tmp_path / "calls.tsv"], inputs=[inside.parent])


def test_a_read_only_folder_is_refused_before_any_work(tmp_path, monkeypatch):
    # Root may write anywhere, so the system's answer is stood in for.
    monkeypatch.setattr(os, "access", lambda path, mode: path != tmp_path)
    with pytest.raises(InputError, match=f"{tmp_path} is read-only"):
        check_targets([tmp_path / "calls.tsv"], inputs=[])


def test_a_full_disk_names_the_file_and_leaves_the_old_one(write, tmp_path):
    file = write("old")
    with pytest.raises(OSError) as caught, replacing(file) as scratch:
        scratch.write_text("half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert system_message(caught.value) == f"No space left on device: {file}"
    assert list(map(Path.read_text, tmp_path.iterdir())) == ["old"]


def test_control_characters_in_names_break_no_export(tmp_path):
    names, spelt = ["A\nB", "A\vB", "A\tB", "A B"], [r"A\nB", r"A\x0bB", r"A\tB", "A B"]
    write_gene_sets(pd.Series(1, names), tmp_path / "sets.gmt")
    assert sorted(read_gene_sets(tmp_path / "sets.gmt")) == sorted(spelt)
    write_graphml(pd.DataFrame({"source": "Effect", "target": names, "class": names}), tmp_path / "graph")
    arcs = networkx.read_graphml(tmp_path / "graph").edges(data="class")
    assert list(arcs) == [("Effect", name, name) for name in spelt]
