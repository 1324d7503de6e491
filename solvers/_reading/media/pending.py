"""Domains whose pictures or prose are found but not yet encoded. A preview stops at these."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..._core import Domain, Encoding, Media, MediaKind, Progress, ShiftlensError, Update, counted, folded
from ..._encoders import Encoder, default_encoder, encode, find_encoder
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
    encoder = (
        default_encoder(waiting[0][1].kind) if options.encoder is None else find_encoder(options.encoder)
    )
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
    done, faults = encode(waiting, encoder, progress, column)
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
        notes=[*reading.notes, *encoder.notes()],
        files=[path for path in reading.files if path not in unread],
        skipped=[*reading.skipped, *skipped],
    )


def encoded_alike(options: ReadOptions, found: Reading, others: Sequence[Domain]) -> ReadOptions:
    """The options under which ``found``, read with ``options``, is encoded as one of ``others`` was."""
    kinds = {
        domain.provenance.media.kind
        for domain in found.domains
        if is_awaiting(domain) and domain.provenance.media
    }
    for encoding in filter(None, (other.provenance.encoding for other in others)):
        if encoding.column and folded(encoding.column) in map(folded, found.contents.columns):
            if encoding.kind == "text" and options.text is None:
                options = replace(options, text=encoding.column)
        elif encoding.kind not in kinds:
            continue
        return replace(options, encoder=encoding.encoder)
    return options
