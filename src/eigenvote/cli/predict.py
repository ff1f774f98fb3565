"""`eigenvote predict`: score new samples with a saved model."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import typer

from eigenvote.errors import InputError


def predict(
    model: Annotated[Path, typer.Argument(help="A model.eigenvote or panel.eigenvote file.")],
    expression: Annotated[Path, typer.Argument(help="One sample or many, in any format that a study takes.")],
    annotation: Annotated[Path | None, typer.Option(help="Probe to gene, for a new array.")] = None,
    scale: Annotated[str, typer.Option(help="log, scores, linear, counts, tpm, fpkm or rpkm.")] = "auto",
    reference: Annotated[
        Path | None, typer.Option(help="An unlabelled batch from the same platform as the samples.")
    ] = None,
    same_platform: Annotated[
        bool, typer.Option("--same-platform", help="The samples were measured and processed as in training.")
    ] = False,
    classifier: Annotated[str | None, typer.Option(help="Another of the model's classifiers.")] = None,
    gene_ids: Annotated[Path | None, typer.Option(help="A table that links kinds of gene id.")] = None,
    min_overlap: Annotated[
        float | None, typer.Option(min=0, max=1, help="Smallest share of the model's genes to accept.")
    ] = None,
    min_reference: Annotated[
        int | None, typer.Option(min=3, help="Fewest reference samples to accept.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="By default, standard output.")
    ] = None,
) -> None:
    """Score new samples with a saved model."""
    from eigenvote.classifiers.model_file import load_model
    from eigenvote.classifiers.scoring import score_new
    from eigenvote.cohorts.gene_ids import build_dictionary
    from eigenvote.cohorts.loading import load_unlabelled
    from eigenvote.evaluation.calls import prediction_rows
    from eigenvote.io.writing import check_targets, table_text, write_table
    from eigenvote.settings.schema import defaults

    if reference and same_platform:
        raise InputError("Give --reference or --same-platform, not both.")
    check_targets([output], inputs=[model, expression, reference, annotation, gene_ids])
    fitted = load_model(model).using(classifier)
    probes = fitted.features.probes
    if gene_ids:
        genes = probes.index.to_series(index=probes.to_numpy())
        fitted = replace(fitted, dictionary=build_dictionary(genes, [], gene_ids=gene_ids, downloads={}))
    load = cache(
        partial(load_unlabelled, annotation=annotation, scale=scale, known_features=[*probes, *probes.index])
    )
    limits = defaults()["limits"]
    scores = score_new(
        fitted,
        load(expression),
        reference=load(reference) if reference else None,
        same_platform=same_platform,
        least_overlap=limits["min_gene_overlap"] if min_overlap is None else min_overlap,
        fewest=min_reference or limits["min_reference"],
    )
    if scores.adaptation and (mix := scores.adaptation.mix_text(fitted.features.class_names)):
        typer.echo(f"The calls assume that the reference holds every class. It is taken as {mix}.", err=True)
    for warning in scores.warnings():
        typer.echo(f"Warning: {warning}", err=True)
    table = prediction_rows(scores, fitted.main, fitted.features.class_names)
    if output:
        write_table(table, output)
    else:
        typer.echo(table_text(table), nl=False)
