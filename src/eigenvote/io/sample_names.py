"""Name samples after their files, as tools and people name those."""

import re
from collections.abc import Sequence
from pathlib import PurePath

# What follows a sample's name: the file's type, and the marks of the tools that it went through.
ENDINGS = re.compile(
    r"((^|[._-])("
    r"gz|bz2|xz|zst|txt|tsv|csv|tab|out|xlsx|parquet|rcc|[bs]am|cram|cel|f(ast)?q"
    r"|sf|quant|abundance|(gene[._]?)?abund|t_data|ctab|rsem|genes?|isoforms|results|fpkm_tracking"
    r"|(raw[._]?|read[._]?|feature)?counts?|htseq|rna_seq|augmented_star|normalized_results"
    r"|sorted(ByCoord)?|markdup|dedup|accepted_hits"
    r")|[._]?(ReadsPerGene|Aligned))+$",
    re.IGNORECASE,
)
TOOL_FILE = re.compile(r"(quant|abundance|genes|isoforms|rsem)\.|t_data|gene_abund|ReadsPerGene")


def bare_name(file_name: str) -> str:
    """Empty for a name that a tool gives to every sample's file.

    Examples
    --------
    >>> [bare_name(name) for name in ("A01.genes.results.gz", "A01_Aligned.out.bam", "quant.genes.sf")]
    ['A01', 'A01', '']
    """
    return ENDINGS.sub("", file_name)


def sample_names(files: Sequence[PurePath]) -> list[str]:
    """The files' own names or, where those do not tell them apart, the nearest folders that do."""
    levels = [[bare_name(file.name), *reversed(file.parts[:-1])] for file in files]
    for names in zip(*levels, strict=False):
        if all(names) and len(set(names)) == len(names):
            return list(names)
    return [str(file) for file in files]


def sample_name(file: PurePath) -> str:
    """For a file on its own. One that a tool named takes its folder's name."""
    if name := bare_name(file.name):
        return name
    return file.parent.name if TOOL_FILE.match(file.name) else re.split(r"[._]", file.name)[0] or file.name
