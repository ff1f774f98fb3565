"""Why a sample gets no call."""

from enum import StrEnum


class Cause(StrEnum):
    """The words of the `withheld` column. Where several hold, the first is given."""

    MOSTLY_MISSING = "mostly missing"
    CONSTANT = "constant"
    TOO_FEW_READS = "too few reads"
    SCRAMBLED = "values do not fit their genes"
    OTHER_TISSUE = "another tissue"
    ONE_CLASS = "batch looks like one class"
    UNSURE = "under min_probability"

    @property
    def advice(self) -> str:
        """What was seen, what it means, and what to do."""
        return ADVICE[self]


STILL_RANKED = (Cause.ONE_CLASS, Cause.UNSURE)
"""These samples are sound, so their order stands. Nothing stands of the others."""

ADVICE = {
    Cause.MOSTLY_MISSING: "Nearly all the genes have no value, so a call would be a guess. "
    "Check the file, or measure the sample again.",
    Cause.CONSTANT: "Every gene has the same value, so nothing was measured. "
    "Check the file for an empty or failed sample.",
    Cause.TOO_FEW_READS: "Many of the detected genes rest on a single read, so their levels are mostly "
    "chance. Sequence the library deeper.",
    Cause.SCRAMBLED: "The values follow neither the usual levels of these genes nor their co-expression, so "
    "they may stand beside the wrong ids. Check the annotation, and whether a column was sorted on its own.",
    Cause.OTHER_TISSUE: "Marker genes point to a tissue that the model has not learned from, so its classes "
    "may not apply. Check that this is the right model, and the sample's origin.",
    Cause.ONE_CLASS: "The batch varies no more than one class does, and its values cannot show which. Only "
    "the order in `score` stands. Give a reference batch from this platform that holds every class.",
    Cause.UNSURE: "No class reaches the probability that the study asks for in `calls.min_probability`, so "
    "the sample lies between the classes. Settle it by another test.",
}
