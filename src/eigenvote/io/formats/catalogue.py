"""The table of formats, from which docs/formats.md is written. The first that fits a source reads it."""

from dataclasses import replace

from eigenvote.io import frame_files
from eigenvote.io.formats import (
    anndata,
    beadstudio,
    cbioportal,
    gct,
    magetab,
    nanostring,
    plain,
    series_matrix,
    soft,
    tools,
)
from eigenvote.io.formats.folder import read_folder
from eigenvote.io.formats.format import Format
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored
from eigenvote.io.tables import ZIP
from eigenvote.io.unpacking import is_tar, unpacked


def identify(source: Source) -> Format:
    return next(each for each in (FOLDERS if source.path.is_dir() else FILES) if each.matches(source))


def _is_archive(source: Source) -> bool:
    return is_tar(source.magic) or (source.magic.startswith(ZIP) and not source.is_workbook)


def _read_archive(source: Source) -> Stored:
    with unpacked(
        source.path, lambda name: name == source.member or not cbioportal.OTHER_DATA.match(name)
    ) as folder:
        inside = replace(source, path=folder)
        return identify(inside).read(inside)


def _tool(name: str, file: str, tool: tools.Tool, reading: str) -> Format:
    headings = ", ".join(f"`{heading}`" for heading in (tool.ids, tool.measures[0], *tool.marks))
    others = " or ".join(f"`{measure}`" for measure in tool.measures[1:])
    choice = f"; `member` can name {others}" if others else ""
    return Format(name, f"{headings}, as in `{file}`", reading + choice, tool.wrote, tool.read, tool)


FOLDERS = (
    Format(
        "cBioPortal study",
        "a folder with meta files, or with `data_clinical_*.txt`",
        "the one expression file without z-scores, or `member`; clinical fields of samples and patients",
        cbioportal.is_study,
        cbioportal.read_study,
    ),
    Format(
        "Folder",
        "any other folder",
        "a sample from each file: see [Folders](#folders-and-archives)",
        lambda source: True,
        lambda source: read_folder(source, identify),
    ),
)
FILES = (
    Format(
        "Archive",
        "tar or zip, such as GEO's `_RAW.tar`",
        "as the folder that it holds",
        _is_archive,
        _read_archive,
    ),
    Format(
        "AnnData",
        "HDF5 with `obs` and `var` (.h5ad)",
        "`X`, dense or sparse, or the layer or `raw` that `member` names; `obs` as fields",
        anndata.is_hdf5,
        anndata.read_anndata,
    ),
    Format(
        "R object",
        "R's serialisation (.rds)",
        "a matrix, dense or `dgCMatrix`, or a data frame, as a plain table",
        lambda source: bool(frame_files.RDS.match(source.magic)),
        plain.read_typed,
    ),
    Format(
        "Parquet or Feather table",
        "their first bytes",
        "as a plain table",
        lambda source: frame_files.holds_frame(source.magic),
        plain.read_typed,
    ),
    Format(
        "GEO series matrix",
        "`!Series_` lines",
        "its table; attributes and characteristics as fields",
        lambda source: series_matrix.is_series_matrix(source.start),
        series_matrix.read_series_matrix,
    ),
    Format(
        "GEO SOFT",
        "`^` lines of a family or a DataSet",
        "`VALUE` of one `platform`; fields or subsets; the platform's genes",
        lambda source: soft.is_soft(source.start),
        soft.read_soft,
    ),
    Format("GCT", "`#1.2` or `#1.3`", "the matrix; in 1.3, the samples' fields", gct.is_gct, gct.read_gct),
    Format(
        "NanoString RCC",
        "`<Header>`",
        "the counts, without control probes",
        nanostring.is_rcc,
        nanostring.read_rcc,
    ),
    Format(
        "STAR gene counts",
        "`N_unmapped` and three counts, as in `ReadsPerGene.out.tab`",
        "unstranded counts; `member` can name `stranded_first` or `stranded_second`",
        tools.is_star,
        tools.read_star,
    ),
    _tool("GDC STAR counts", "*.augmented_star_gene_counts.tsv", tools.GDC, "TPM and symbols"),
    _tool(
        "Salmon or Sailfish", "quant.sf", tools.SALMON, "TPM of transcripts, or of genes in `quant.genes.sf`"
    ),
    _tool("kallisto", "abundance.tsv", tools.KALLISTO, "TPM of transcripts"),
    _tool("RSEM isoforms", "*.isoforms.results", tools.RSEM_ISOFORMS, "TPM of transcripts"),
    _tool("RSEM genes", "*.genes.results", tools.RSEM_GENES, "TPM"),
    _tool("StringTie", "gene_abund.tab", tools.STRINGTIE, "TPM and symbols of the reference's genes"),
    _tool("StringTie for Ballgown", "t_data.ctab", tools.BALLGOWN, "FPKM of transcripts"),
    _tool("Cufflinks", "genes.fpkm_tracking", tools.CUFFLINKS, "FPKM and symbols of the reference's genes"),
    Format(
        "featureCounts",
        "`Geneid`, `Chr`, `Start`, `End`, `Strand`, `Length`",
        "the counts, named after the BAM files or else their folders; extra attributes",
        tools.is_feature_counts,
        tools.read_feature_counts,
    ),
    Format(
        "MAGE-TAB or Firehose matrix",
        "`Hybridization REF` or the like, above a row of measures",
        "one measure of each sample; `member` can name it",
        magetab.is_magetab,
        magetab.read_magetab,
    ),
    Format(
        "Illumina BeadStudio",
        "`AVG_Signal` columns, or `Detection Pval` after each sample",
        "the signals and symbols",
        beadstudio.is_beadstudio,
        beadstudio.read_beadstudio,
    ),
    Format(
        "NanoString table",
        "`Code Class` or `Class Name`, and `Name` or `Probe Name`",
        "the samples' values, without control probes",
        nanostring.is_table,
        nanostring.read_table,
    ),
    Format(
        "HTSeq or other list of values",
        "ids and one column of values, without a header",
        "one sample, without tallies such as `__no_feature`",
        tools.is_headless,
        tools.read_headless,
    ),
    Format(
        "Plain table",
        "any other text or workbook",
        "wide or long: see [Plain tables](#plain-tables)",
        lambda source: True,
        plain.read_plain,
    ),
)
