"""What a column's heading says that it holds: ids, annotation, or one of several measures of a sample."""

import re
from collections.abc import Sequence

from eigenvote.errors import listing
from eigenvote.io.faults import ChoiceError
from eigenvote.io.words import find_word


def _words(pattern: str) -> re.Pattern[str]:
    """In any case. `~` stands for whatever parts two words, if anything does."""
    return re.compile(pattern.replace("~", "[ ._-]*"), re.IGNORECASE)


SAMPLE_HEADING = _words(r"(sample|patient|specimen|subject|geo~accession)s?~(id|name|identifier|barcode)?")
FEATURE_HEADING = _words(
    r"((gene|probe|probe~set|feature|transcript|ensembl|entrez|hugo|hgnc)~)+"
    r"(ids?|names?|symbols?|s)?|symbol|id.ref"
)
# What R, readr and pandas call row names, once written and after reading them back, and what people do.
ROW_HEADING = re.compile(
    r"(|Unnamed: \d+|X|\.\.\.\d+|level_0|#|(?i:index|row.?(names?|numbers?)?|n[or]\.?|number))([.#]\d+)?"
)
_STATISTIC = (
    r"(adj(usted)?~)?[pq]~val(ue)?s?|p~adj(ust(ed)?)?|fdr|log~\d*~(fc|fold~change)|fold~change|lfc~se"
    r"|base~mean|ave~expr"
)
STATISTIC = _words(rf"(.*[ ._:(-])?({_STATISTIC})([ ._:)(-].*)?")
# Numbers under these headings are no expression, whichever way the table lies: no gene is called so.
ANNOTATION = _words(
    r"entrez.*|(ncbi~)?gene~id|locus~link.*|tax(on(omy)?)?~id|chr(om(osome)?)?~(name)?|seq~names?|strand"
    r"|((gene|tx|transcript|cds|chrom(osome)?)~)?(start|end|stop)~(pos(ition)?|\(?bp\)?)?|position|tss"
    r"|((gene|exon(ic)?|eff(ective)?|tx|transcript|cds|feature|union|total|basic)~)*(length|len|width)~\(?(bp|kb)?\)?"
    r"|(gene|transcript|exon)~size|(percent(age)?|pct|%|gene)[ ._%]*(gene~)?gc(~content)?"
    r"|gc~(content|percent(age)?|pct|fraction|%)|(n|num|number~of)~exons|exon~count|description"
    r"|(.*[ ._:-])?(detection|(abs~)?call|std~(dev|err(or)?)|st~dev|n~beads|conf~(lo|hi)|flags)([ ._:-].*)?"
    rf"|{STATISTIC.pattern}"
)
# These describe a feature too, but a gene or a sample can bear such a name.
SUMMARY = _words(
    r"(.*[ ._])?(mean|average|avg|median|variance)([ ._].*)?"
    r"|(row~)?(mean|sum)s?|(grand~)?total~(counts?|reads)?:?"
    r"|(min|max)(imum)?(~count)?|log~cpm|rank|score|size|%.*"
)
ABBREVIATION = _words(r"gc|sd|se|cv|fc|lfc|var|pos|gi|stat|lr|[tbfpz]")

# In the order of preference: the most comparable between samples and genes first.
MEASURES = {
    _words(r"tpm"): "tpm",
    _words(r"[fr]pkm(~uq)?"): "tpm",
    _words(r"norm(ali[sz]ed)?(~counts?)?|vst|rlog|rma"): None,
    _words(r"(avg~)?signal|intensity|values?|expr(ession|s)?|abundance|ratio"): None,
    _words(r"cpm"): "tpm",
    _words(r"((raw|expected|est|read|num)~)?(counts?|reads)|raw"): "counts",
    _words(r"scaled~estimate|median~length~normalized|cov(erage)?"): None,
}
_MEASURE = rf"(?P<measure>(log2?~)?({'|'.join(pattern.pattern for pattern in MEASURES)}))"
MEASURE_FORMS = (
    _words(rf"(?P<sample>){_MEASURE}"),
    _words(rf"(?P<sample>.+?)[ ._:(-]+{_MEASURE}\)?"),
    _words(rf"{_MEASURE}[ ._:-]+(?P<sample>.+)"),
)


def is_id_heading(cell: str) -> bool:
    return bool(
        cell.lower() in ("id", "name") or SAMPLE_HEADING.fullmatch(cell) or FEATURE_HEADING.fullmatch(cell)
    )


def split_measure(heading: str) -> tuple[str, str]:
    """The sample and the measure that a heading names; either may be empty.

    Examples
    --------
    >>> split_measure("A01_raw_count"), split_measure("FPKM.A01"), split_measure("TPM"), split_measure("A01")
    (('A01', 'raw_count'), ('A01', 'FPKM'), ('', 'TPM'), ('A01', ''))
    """
    found = next(filter(None, (form.fullmatch(heading) for form in MEASURE_FORMS)), None)
    return (found["sample"], found["measure"]) if found else (heading, "")


def choose_measure(measures: Sequence[str], member: str | None, name: object) -> str:
    """The one asked for, the only one, or else the best of those that are known. An empty one is unnamed."""
    if len(measures) > 1 and member is not None:
        return find_word(member, measures, setting="member", among=f"the measures of {name}")
    known = (measure for pattern in MEASURES for measure in measures if pattern.search(measure))
    if (best := measures[0] if len(measures) == 1 else "" if "" in measures else next(known, None)) is None:
        raise ChoiceError(f"{name} has several measures of each sample: {listing(measures)}. Set `member`.")
    return best


def measure_scale(measure: str) -> str | None:
    """The scale that a measure's name claims."""
    claims = (scale for pattern, scale in MEASURES.items() if pattern.search(measure))
    return None if "log" in measure.lower() else next(claims, None)
