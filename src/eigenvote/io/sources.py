"""From the accessions, addresses and paths that a cohort names to files on this machine."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eigenvote.errors import InputError, suggestion
from eigenvote.io.text import checksum
from eigenvote.settings.schema import REMOTE
lazy from eigenvote.io import downloads as cache
lazy from eigenvote.io.formats import series_matrix, soft

Settings = dict[str, Any]

ACCESSION = re.compile(r"(GSE|GDS|GPL)\d+", re.IGNORECASE)
CBIOPORTAL = "cbioportal:"
FOLDERS = {"GSE": "series", "GDS": "datasets", "GPL": "platforms"}
NO_ANNOTATION = "none"


@dataclass(frozen=True)
class Sources:
    files: dict[str, str]
    """A local path by the cohort's key, such as `expression`. `series` is a series' own metadata."""
    checksums: dict[str, str]
    """SHA-256 by path or address, the values' file first."""
    origins: dict[Path, str]
    """The path or address that each file came from."""

    def forget(self, path: Path | None) -> None:
        if path in self.origins:
            forget(self.origins[path], path)


def forget(origin: str, path: Path) -> None:
    """If a file that could not be read is a download, have it fetched again when it is next needed."""
    if Path(origin).expanduser() != path:
        cache.distrust(path)


def fetch_sources(spec: Settings, *, downloads: Settings) -> Sources:
    """No other step of reading a cohort uses the network."""
    found = fetch_files(spec, downloads=downloads)
    return Sources(
        {key: str(path) for key, (_, path) in found.items()},
        {origin: checksum(path) for origin, path in found.values()},
        {path: origin for origin, path in found.values()},
    )


def fetch_files(spec: Settings, *, downloads: Settings) -> dict[str, tuple[str, Path]]:
    """Download what is not on this machine. By the cohort's key: each file's origin, and where it is now."""
    if ("expression" in spec) == ("eigengenes" in spec):
        raise InputError("Give each cohort either `expression` or `eigengenes`.")
    keys = ("expression", "eigengenes", "samples", "annotation", "transcripts", "include", "exclude")
    names = {key: spec[key] for key in keys if isinstance(spec.get(key), str)}
    if names.get("annotation") == NO_ANNOTATION:
        del names["annotation"]
    if absent := [_absence(key, name) for key, name in names.items() if not _can_be_had(name)]:
        raise InputError("\n".join(absent))

    geo_file = spec.get("geo_file", "matrix")
    found = {
        key: fetch(name, downloads, spec.get("platform"), geo_file if key == "expression" else "matrix")
        for key, name in names.items()
    }
    if _is_remote_series(series := names.get("expression", "")):
        if geo_file == "counts" and "samples" not in names:
            found["series"] = fetch(series, downloads, spec.get("platform"))
        elif geo_file == "matrix" and "annotation" not in spec:
            found |= _own_annotation(found["expression"][1], downloads)
    return found


def fetch(
    name: str, downloads: Settings, platform: str | None = None, geo_file: str = "matrix"
) -> tuple[str, Path]:
    """Where a file came from, and where it is now."""
    if (local := Path(name).expanduser()).exists() or not _can_be_had(name):
        return name, local
    try:
        return cache.download(addresses(name, downloads, platform, geo_file), downloads)
    except cache.NotFoundError as error:
        if _is_remote_series(name) and geo_file == "matrix":
            index = cache.read_listing(f"{_geo_folder(name.upper(), downloads)}/matrix/", downloads)
            if platforms := sorted(set(re.findall(r"-(GPL\d+)_series_matrix", index))):
                soft.choose_platform(platforms, platform, name)
        cause = f"GEO has no such file for {name.upper()}: check the accession. " * bool(
            ACCESSION.fullmatch(name)
        )
        raise InputError(f"{cause}{error}") from None


def addresses(
    name: str, downloads: Settings, platform: str | None = None, geo_file: str = "matrix"
) -> list[str]:
    """Where to look for a name, in order."""
    if name.startswith(CBIOPORTAL):
        return [f"{downloads['cbioportal'].rstrip('/')}/{name.removeprefix(CBIOPORTAL).strip()}.tar.gz"]
    if not ACCESSION.fullmatch(name):
        # GEO's own metadata give ftp addresses, which NCBI also serves encrypted.
        return [re.sub(r"^ftp://(?=ftp\.ncbi\.nlm\.nih\.gov/)", "https://", name)]
    accession = name.upper()
    folder, query = _geo_folder(accession, downloads), downloads["geo_query"].rstrip("/")
    if accession.startswith("GDS"):
        return [f"{folder}/soft/{accession}.soft.gz"]
    if accession.startswith("GPL"):
        submitted = f"{query}/query/acc.cgi?targ=self&acc={accession}&form=text&view=full"
        return [f"{folder}/annot/{accession}.annot.gz", submitted]
    if geo_file == "family":
        return [f"{folder}/soft/{accession}_family.soft.gz"]
    if geo_file == "counts":
        file = f"{accession}_raw_counts_GRCh38.p13_NCBI.tsv.gz"
        return [f"{query}/download/?type=rnaseq_counts&acc={accession}&format=file&file={file}"]
    stems = [f"{accession}-{platform.upper()}", accession] if platform else [accession]
    return [f"{folder}/matrix/{stem}_series_matrix.txt.gz" for stem in stems]


def _geo_folder(accession: str, downloads: Settings) -> str:
    stub = re.sub(r"\d{1,3}$", "nnn", accession)
    return f"{downloads['geo'].rstrip('/')}/{FOLDERS[accession[:3]]}/{stub}/{accession}"


def _own_annotation(matrix: Path, downloads: Settings) -> dict[str, tuple[str, Path]]:
    try:
        samples = series_matrix.read_series_samples(matrix)
    except InputError:
        cache.distrust(matrix)
        raise
    if "platform_id" not in samples or series_matrix.lacks_values(samples):
        return {}
    try:
        return {"annotation": fetch(samples["platform_id"].iloc[0], downloads)}
    except InputError as error:
        raise InputError(f"{error} The key is `annotation`; `annotation: none` does without one.") from None


def _is_remote_series(name: str) -> bool:
    return bool(ACCESSION.fullmatch(name)) and name.upper().startswith("GSE") and not Path(name).exists()


def _can_be_had(name: str) -> bool:
    return bool(REMOTE.fullmatch(name) or (name and Path(name).expanduser().exists()))


def _absence(key: str, name: str) -> str:
    if re.fullmatch(r"(?i)(G[SPD][ELS]|GLP)[ _-]?\w+", name):
        return f"`{key}`: {name} is no file, and no GEO accession: those are GSE, GDS or GPL and then digits."
    folder = Path(name).expanduser().parent
    neighbours = [file.name for file in folder.iterdir()] if folder.is_dir() else []
    advice = suggestion(Path(name).name, neighbours) if neighbours else ""
    return f"`{key}`: there is no file {name}; paths start from the working directory. {advice}".strip()
