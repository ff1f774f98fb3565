"""Formats that hold no table of expression that eigenvote reads, each with the way to one."""

import re
from pathlib import Path

from eigenvote.errors import InputError

QUANTIFY = "Quantify the reads with Salmon, kallisto or featureCounts, and give that output."
AS_TEXT = "Export the table as tab-separated text."
UNPACK = "Unpack it, and give the file or the folder."
# By signature: what the file is, and what to do.
FOREIGN = {
    rb"@\0\0\0\x04\0\0\0|;\x01\0\0\0|\[CEL\]|A\0\0\0[\x01\x02]\0\0\0": (
        "an Affymetrix CEL or CHP file",
        "Summarise the arrays in R, as with `oligo::rma`, and save `exprs()` with `saveRDS`.",
    ),
    rb"IDAT": ("an Illumina IDAT file", "Read it with limma's `read.idat` and `neqc`, and save `$E`."),
    rb"TYPE\t.*\r?\nFEPARAMS|ATF\t1": (
        "a scanner's raw output (Agilent or GenePix)",
        "Read and normalise it with limma's `read.maimages`, and save `$E` or `$M`.",
    ),
    rb"BAM\x01|CRAM[\x01-\x04]|@(HD\tVN|SQ\tSN):": ("a file of aligned reads (BAM, CRAM or SAM)", QUANTIFY),
    rb"@.*\n[ACGTN]+\r?\n\+": ("a FASTQ file", QUANTIFY),
    rb"\x26\xfc\x8f\x88": ("a bigWig track of coverage", QUANTIFY),
    rb"(#.*\n)*\S+\t\S+\t(gene|transcript|exon)\t\d+\t\d+\t": (
        "a GTF or GFF file",
        "Give a table of abundances, such as `stringtie -A` writes.",
    ),
    rb"RD[ABX][23]\n": ("an R workspace (.RData)", "`load` it in R, and save the matrix with `saveRDS`."),
    rb"\x0b\x0e\x0a[\x0c\xc1]": ("an R object in qs format", "Read it in R, and save it with `saveRDS`."),
    rb"\x89HDF": (
        "an HDF5 file that is not AnnData's matrix (loom, 10x, GCTX or kallisto's abundance.h5)",
        "Convert it to .h5ad or GCT, or give kallisto's abundance.tsv.",
    ),
    rb"%%MatrixMarket": ("a Matrix Market file, which has no ids", "Save it with its ids as .h5ad or .rds."),
    rb"MATLAB \d": ("a MATLAB file", "Save the table with `writetable`."),
    rb"\x93NUMPY": ("a NumPy array, which has no ids", "Save it with its ids as text or Parquet."),
    rb"\x80[\x02-\x05]": ("a Python pickle, which can run code", "Save the table with `to_parquet`."),
    rb"SQLite format 3": ("an SQLite database", AS_TEXT),
    rb"\$FL[23]|<stata_dta>|\0{12}\xc2\xea\x81\x60": ("an SPSS, Stata or SAS file", AS_TEXT),
    rb"%PDF-": ("a PDF document", "Give the table as text or xlsx."),
    rb"7z\xbc\xaf|Rar!\x1a|\x1f\x9d": ("a 7-Zip, RAR or .Z archive", UNPACK),
    rb"PK\x03\x04|[\s\S]{257}ustar": ("an archive", UNPACK),
    rb"version https://git-lfs": ("a Git LFS pointer", "Fetch the file itself with `git lfs pull`."),
}


def refuse_foreign(start: bytes, path: str | Path) -> None:
    for signature, (kind, remedy) in FOREIGN.items():
        if re.match(signature, start):
            raise InputError(f"{path} is {kind}. {remedy}")
