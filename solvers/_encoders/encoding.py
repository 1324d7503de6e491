"""From domains with pictures or prose to domains with features, all in one space."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .._core import Domain, Encoding, Media, Progress, ShiftlensError, counted, row_numbers, take_rows
from .base import CountingEncoder, Encoder
from .cache import Cache, Described, open_cache
from .describing import describe_rows
from .multilingual import Multilingual
from .registry import encoder_of
from .tfidf import Ngrams


def encode(
    domains: Sequence[Domain],
    encoder: Encoder,
    progress: Progress,
    column: str = "",
    fixed: Encoding | None = None,
    *,
    is_default: bool = False,
) -> tuple[list[Domain | None], list[tuple[str, str]]]:
    """The domains with X made from their media, and each picture that was left out, with its fault.

    A domain that has no row left becomes None. Words are fitted on these domains, unless ``fixed`` has them.
    """
    parts = [domain.provenance.media for domain in domains if domain.provenance.media is not None]
    media = Media(encoder.kind, np.concatenate([part.items for part in parts]))
    with open_cache(encoder.fingerprint) as cache:
        contents, faults = describe_rows(media, encoder, cache, progress)
        skipped = [(media.items[row], fault) for row, fault in sorted(faults.items())]
        usable = [content for row, content in enumerate(contents) if row not in faults]
        if not usable:
            return [None] * len(domains), skipped
        encoding = fixed or replace(_fitted(encoder, cache, usable, column, progress), is_default=is_default)
        X = _features(encoder, Described(cache, usable), encoding, progress)
    names = encoder.feature_names(encoding) if isinstance(encoder, CountingEncoder) else None
    is_kept = ~np.isin(np.arange(len(media)), list(faults))
    encoded, start = [], 0
    for domain, kept in zip(domains, np.split(is_kept, np.cumsum([len(p) for p in parts])[:-1]), strict=True):
        if not kept.any():
            encoded.append(None)
            continue
        if not kept.all():
            domain = take_rows(
                replace(domain, provenance=replace(domain.provenance, numbers=row_numbers(domain))),
                np.flatnonzero(kept),
            )
        rows = X[start : (start := start + int(kept.sum()))]
        encoded.append(
            replace(
                domain,
                X=rows,
                feature_names=names,
                provenance=replace(domain.provenance, encoding=encoding, gaps=None, categorical={}),
            )
        )
    return encoded, skipped


def _fitted(
    encoder: Encoder, cache: Cache, contents: list[bytes], column: str, progress: Progress
) -> Encoding:
    encoding = Encoding(
        encoder.option, encoder.title, encoder.fingerprint, encoder.kind, len(cache[contents[0]]), column
    )
    if not isinstance(encoder, CountingEncoder):
        return encoding
    # In the order of their contents, so that neither a label nor the order of the files can matter.
    words, weights = encoder.fit(Described(cache, sorted(contents)), progress)
    return replace(encoding, width=len(words), words=words, weights=weights)


def _features(encoder: Encoder, described: Described, encoding: Encoding, progress: Progress) -> Any:
    if isinstance(encoder, CountingEncoder):
        return encoder.count(described, encoding, progress)
    X = np.empty((len(described), encoding.width), np.float32)
    for row, vector in enumerate(described):
        X[row] = vector
    return X


def in_one_space(domains: Sequence[Domain], progress: Progress) -> list[Domain]:
    """Domains whose features mean the same, or an error. An unchanged domain is not copied.

    Words that were fitted on each file alone are fitted again on all. A domain without media, such as the
    stand-in for a model, cannot be counted again, so the others take its words.
    """
    domains = _with_one_encoder(domains, progress)
    encoded = [
        (domain, domain.provenance.encoding) for domain in domains if domain.provenance.encoding is not None
    ]
    if not encoded:
        return list(domains)
    first, encoding = encoded[0]
    for domain in domains:
        own = domain.provenance.encoding
        if own is None and encoding.words is None and domain.X.shape[1] == encoding.width:
            continue  # vectors that were made elsewhere
        if own is None or own.fingerprint != encoding.fingerprint:
            raise _mismatch(first, encoding, domain)
    if all(_same_words(own, encoding) for _, own in encoded):
        return list(domains)
    fixed = next((own for domain, own in encoded if domain.provenance.media is None), None)
    stale = [domain for domain, own in encoded if fixed is None or not _same_words(own, fixed)]
    for domain in stale:
        if domain.provenance.media is None:
            raise ShiftlensError(
                f"{domain.name} was counted on other words, and has no images or text to count again."
            )
    return _encoded_again(domains, stale, encoding, fixed, progress)


def _with_one_encoder(domains: Sequence[Domain], progress: Progress) -> Sequence[Domain]:
    """A default gives way to a model's encoder, and the English default to an encoder for other languages."""
    encodings = {domain: own for domain in domains if (own := domain.provenance.encoding) is not None}
    models = [own for domain, own in encodings.items() if domain.provenance.media is None]
    wider = [own for own in encodings.values() if own.encoder in (Multilingual.id, Ngrams.id)]
    if not (leader := next(iter(models or wider), None)):
        return domains
    stale = [
        domain
        for domain, own in encodings.items()
        if domain.provenance.media is not None
        and own.kind == leader.kind
        and own.fingerprint != leader.fingerprint
        and (own.is_default or (models and own.encoder == leader.encoder))
    ]
    return _encoded_again(domains, stale, leader, leader if models else None, progress) if stale else domains


def _encoded_again(
    domains: Sequence[Domain],
    stale: Sequence[Domain],
    like: Encoding,
    fixed: Encoding | None,
    progress: Progress,
) -> list[Domain]:
    encoder = encoder_of(like)
    if encoder.fingerprint != like.fingerprint:
        raise ShiftlensError(f"{like.title} has changed, and another {like.title} gives other features.")
    again, skipped = encode(stale, encoder, progress, like.column, fixed)
    for path, fault in skipped[:1]:
        raise ShiftlensError(
            f"{path} {fault}, though it was sound when it was opened. Open its folder again."
        )
    fresh = {id(old): new for old, new in zip(stale, again, strict=True)}
    return [fresh.get(id(domain)) or domain for domain in domains]


def _same_words(one: Encoding, other: Encoding) -> bool:
    pairs = ((one.words, other.words), (one.weights, other.weights))
    return all(a is b or np.array_equal(np.asarray(a), np.asarray(b)) for a, b in pairs)


def _mismatch(first: Domain, encoding: Encoding, other: Domain) -> ShiftlensError:
    if other.provenance.encoding is None:
        made = f"holds {counted(other.X.shape[1], 'feature')} that came from elsewhere"
    else:
        title = other.provenance.encoding.title
        made = f"with another {title}" if title == encoding.title else f"with {title}"
    return ShiftlensError(
        f"{first.name} was encoded with {encoding.title} and {other.name} {made}, so their features cannot "
        "be compared. Open both with the same encoder."
    )
