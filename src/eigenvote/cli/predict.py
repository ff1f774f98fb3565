"""`eigenvote predict`: score new samples with a saved model."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from eigenvote.errors import InputError
lazy from eigenvote.cohorts.gene_ids import build_dictionary
lazy from eigenvote.cohorts.loading import load_unlabelled
lazy from eigenvote.io.text import checksum
lazy from eigenvote.io.writing import check_targets, table_text, write_table
lazy from eigenvote.model.adaptation import Adapt, adapt, advising
lazy from eigenvote.model.calls import new_sample_rows
lazy from eigenvote.model.model_file import open_model
lazy from eigenvote.model.scoring import score
lazy from eigenvote.report.patient.content import Pages
lazy from eigenvote.report.patient.files import write_pages
lazy from eigenvote.settings.schema import NETWORK
lazy from eigenvote.settings.study import DEFAULTS


def predict(
    model: Annotated[Path, Argument(help="A model.eigenvote or panel.eigenvote file.")],
    expression: Annotated[Path, Argument(help="One sample or many, in any format that a study takes.")],
    annotation: Annotated[Path | None, Option(help="Probe to gene, for a new array.")] = None,
    transcripts: Annotated[Path | None, Option(help="Transcript to gene, for Salmon and its kin.")] = None,
    scale: Annotated[str, Option(help="log, scores, linear, ratios, counts, tpm or fpkm.")] = "auto",
    member: Annotated[
        str | None, Option(help="Which sheet, layer, measure or files of the expression, of several.")
    ] = None,
    samples: Annotated[
        Path | None, Option(help="A sample sheet, with the fields that the model reads.")
    ] = None,
    reference: Annotated[
        Path | None, Option(help="An unlabelled batch from the same platform as the samples.")
    ] = None,
    same_platform: Annotated[
        bool, Option("--same-platform", help="The samples were measured and processed as in training.")
    ] = False,
    classifier: Annotated[str | None, Option(help="Another of the model's classifiers.")] = None,
    gene_ids: Annotated[Path | None, Option(help="A table that links kinds of gene id.")] = None,
    min_overlap: Annotated[
        float | None, Option(min=0, max=1, help="Smallest share of the model's genes to accept.")
    ] = None,
    min_reference: Annotated[int | None, Option(min=3, help="Fewest reference samples to accept.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="By default, standard output.")] = None,
    pages: Annotated[Path | None, Option(help="A folder for a printable page on each sample.")] = None,
) -> None:
    """Score new samples with a saved model."""
    if reference and same_platform:
        raise InputError("Give --reference or --same-platform, not both.")
    inputs = [model, expression, reference, annotation, transcripts, samples, gene_ids]
    check_targets([output], inputs=inputs)
    fitted = open_model(model, lambda whole: whole.using(classifier))
    if pages and not fitted.main:
        raise InputError("This model only gives eigengenes, so there is no result to put on a page.")
    probes = fitted.features.probes
    if gene_ids:
        genes = probes.index.to_series(index=probes.to_numpy())
        fitted = replace(fitted, dictionary=build_dictionary(genes, [], gene_ids=gene_ids, downloads={}))
    known = [*probes, *probes.index]
    load = cache(
        partial(
            load_unlabelled,
            annotation=annotation,
            transcripts=transcripts,
            scale=scale,
            member=member,
            known_features=known,
        )
    )
    cohort = load(expression, samples=samples)
    batch = load(reference, samples=samples if reference == expression else None) if reference else None
    typer.echo(cohort.reading, err=True)

    given = {"min_gene_overlap": min_overlap, "min_reference": min_reference}
    limits = DEFAULTS.limits | {key: value for key, value in given.items() if value is not None}
    with advising(
        reference="Give --reference FILE with unlabelled samples from the same platform; a large file can be "
        "its own reference. If the samples were measured and processed as in training, give --same-platform.",
        fields="Give their sample sheet as --samples FILE or, if they are from another laboratory, a batch "
        "of theirs as --reference FILE.",
    ):
        adaptation = adapt(fitted, cohort, Adapt.of(batch, same_platform), limits=limits, reference=batch)
    scores = score(fitted, cohort, adaptation)
    table, warnings = new_sample_rows(fitted, cohort, scores)

    if adaptation.batch and adaptation.batch.by_levels:
        typer.echo("The reference is mostly one class, so each sample is scored by its own levels.", err=True)
    elif (
        adaptation.batch
        and not adaptation.batch.withheld
        and (mix := adaptation.batch.mix_text(fitted.features.class_names))
    ):
        typer.echo(f"The calls assume that the reference holds every class. It is taken as {mix}.", err=True)
    if fitted.operating_point and fitted.main == NETWORK:
        typer.echo(fitted.operating_point.describe(fitted.features.class_names), err=True)
    for warning in (*cohort.warnings, *warnings):
        typer.echo(f"Warning: {warning}", err=True)
    if pages:
        sources = {
            "Model file": f"{model.name}, SHA-256 {checksum(model)[:16]}",
            "Expression": cohort.reading,
        } | ({"Reference batch": batch.reading} if batch and batch is not cohort else {})
        write_pages(Pages(fitted, scores, table, sources), pages, others=[*inputs, output])
    if output:
        write_table(table, output)
    else:
        typer.echo(table_text(table), nl=False)
