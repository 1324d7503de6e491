"""Domains whose pictures or prose are found but not yet encoded. A preview stops at these."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..._core import (
    Domain,
    DownloadFailed,
    Encoding,
    Media,
    MediaKind,
    Progress,
    ShiftlensError,
    Update,
    counted,
    folded,
    listed,
)
from ..._encoders import (
    Encoder,
    MiniLM,
    Multilingual,
    Ngrams,
    default_encoder,
    encode,
    find_encoder,
    is_english,
    recipe_of,
)
from ..options import ReadOptions
from ..report import Reading

_NOUNS = {"image": "images", "text": "text"}


def awaiting(domain: Domain, media: Media, column: str = "") -> Domain:
    """``domain`` with a column of zeros in place of the features that ``media`` is to give."""
    X, unmade = np.zeros((len(media), 1), np.float32), Encoding("", "", "", media.kind, 1, column)
    return replace(
        domain, X=X, feature_names=None, provenance=replace(domain.provenance, media=media, encoding=unmade)
    )


def is_awaiting(domain: Domain) -> bool:
    return domain.provenance.encoding is not None and not domain.provenance.encoding.fingerprint


def asked_kind(options: ReadOptions) -> MediaKind | None:
    """What the user has said is to be encoded."""
    if options.text:
        return "text"
    return None if options.encoder is None else find_encoder(options.encoder).kind


def anchored(options: ReadOptions) -> ReadOptions:
    """With the paths that were typed from the current folder made absolute, as a project must hold them."""
    if options.encoder is not None:
        options = replace(options, encoder=find_encoder(options.encoder).option)
    if isinstance(options.pictures, str) and (folder := Path(options.pictures).expanduser()).is_dir():
        options = replace(options, pictures=os.fspath(folder.absolute()))
    return options


def encoder_for(reading: Reading, options: ReadOptions) -> Encoder | None:
    """The encoder that ``reading`` waits for, if it does."""
    waiting = [
        (domain, domain.provenance.media)
        for domain in reading.domains
        if is_awaiting(domain) and domain.provenance.media
    ]
    if not waiting:
        return None
    if options.encoder is not None:
        encoder = find_encoder(options.encoder)
    elif options.rules == 2 and waiting[0][1].kind == "text":
        encoder = MiniLM()
    else:
        encoder = default_encoder([media for _, media in waiting])
    if options.rules == 2:
        encoder = encoder.with_recipe(1)
    for domain, media in waiting:
        if media.kind != encoder.kind:
            takes, holds = _NOUNS[encoder.kind], _NOUNS[media.kind]
            raise ShiftlensError(f"{encoder.title} encodes {takes}, but {domain.name} holds {holds}.")
    return encoder


def encoded(reading: Reading, options: ReadOptions, progress: Progress) -> Reading:
    """``reading`` with features for every domain. All of them are encoded together."""
    encoder = encoder_for(reading, options)
    if encoder is None:
        return reading
    waiting = [domain for domain in reading.domains if is_awaiting(domain)]
    progress(Update("Encoding", detail=encoder.offer()))
    column = waiting[0].provenance.encoding.column if waiting[0].provenance.encoding else ""
    is_default, notes = options.encoder is None and options.rules > 2, _language_notes(waiting, encoder)
    try:
        done, faults = encode(waiting, encoder, progress, column, is_default=is_default)
    except DownloadFailed as failure:
        if not (is_default and isinstance(encoder, Multilingual)):
            raise
        notes = [f"The text is not English, and is encoded as character n-grams. {failure}"]
        done, faults = encode(waiting, Ngrams(), progress, column, is_default=True)
    names = {
        path: f"{domain.name}/{name}" if domain.provenance.header is None else name
        for domain in (waiting if faults else ())
        if domain.provenance.media
        for path, name in zip(
            domain.provenance.media.items, domain.row_names or domain.provenance.media.items, strict=True
        )
    }
    skipped = [(Path(path), f"{names[path]} {fault}.") for path, fault in faults]
    if not any(done):
        raise ShiftlensError(f"None of the {counted(len(faults), 'image')} can be used. {skipped[0][1]}")
    fresh = {id(old): new for old, new in zip(waiting, done, strict=True)}
    pairs = zip((fresh.get(id(domain), domain) for domain in reading.domains), reading.layouts, strict=True)
    kept = [(domain, layout) for domain, layout in pairs if domain is not None]
    unread = {path for path, _ in skipped if not os.access(path, os.R_OK)}
    return replace(
        reading,
        domains=[domain for domain, _ in kept],
        layouts=[layout for _, layout in kept],
        notes=[*reading.notes, *notes, *encoder.notes()],
        files=[path for path in reading.files if path not in unread],
        skipped=[*reading.skipped, *skipped],
    )


def _language_notes(domains: Sequence[Domain], encoder: Encoder) -> list[str]:
    if not isinstance(encoder, MiniLM | Multilingual) or encoder.location is not None:
        return []
    foreign = [
        own.name for own in domains if own.provenance.media and not is_english(own.provenance.media.items)
    ]
    if not foreign:
        return []
    if isinstance(encoder, Multilingual):
        return [f"The text of {listed(foreign)} is not all English, so it is encoded with {encoder.title}."]
    return [
        f"The text of {listed(foreign)} is not all English, and {encoder.title} knows only that. "
        "The encoders multilingual and ngrams suit other languages."
    ]


def pinned(options: ReadOptions, reading: Reading) -> ReadOptions:
    """The options that give ``reading`` again, even once a model that could not be had can be."""
    encodings = (domain.provenance.encoding for domain in reading.domains)
    if options.encoder is None and any(own and own.encoder == Ngrams.id for own in encodings):
        return replace(options, encoder=Ngrams.id)
    return options


def encoded_alike(options: ReadOptions, found: Reading, others: Sequence[Domain]) -> ReadOptions:
    """The options under which ``found``, read with ``options``, is encoded as one of ``others`` was."""
    kinds = {
        domain.provenance.media.kind
        for domain in found.domains
        if is_awaiting(domain) and domain.provenance.media
    }
    for other in others:
        if (encoding := other.provenance.encoding) is None:
            continue
        if encoding.column and folded(encoding.column) in map(folded, found.contents.columns):
            if encoding.kind == "text" and options.text is None:
                options = replace(options, text=encoding.column)
        elif encoding.kind not in kinds:
            continue
        if encoding.is_default and encoding.encoder == MiniLM.id and other.provenance.media is not None:
            return options  # this file may be in another language, and a run then encodes both for that
        is_earlier = recipe_of(encoding) < find_encoder(encoding.encoder).recipe
        return replace(options, encoder=encoding.encoder, rules=2 if is_earlier else options.rules)
    return options
