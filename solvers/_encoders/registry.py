"""The encoders, and which suits some pictures or prose."""

import re
from collections.abc import Sequence
from pathlib import Path

from .._core import Encoding, Media, ShiftlensError
from .bag_of_words import BagOfWords
from .base import Encoder, Offer
from .dinov2 import Dinov2
from .languages import is_english
from .minilm import MiniLM
from .multilingual import Multilingual
from .own_model import OwnModel
from .tfidf import Ngrams, Tfidf

ENCODERS: dict[str, type[Encoder]] = {
    encoder.id: encoder
    for encoder in (
        Dinov2,
        BagOfWords,
        OwnModel,
        MiniLM,
        Multilingual,
        Tfidf,
        Ngrams,
    )
}


def default_encoder(media: Sequence[Media]) -> Encoder:
    if media[0].kind == "image":
        return Dinov2()
    return MiniLM() if all(is_english(own.items) for own in media) else Multilingual()


def encoder_of(encoding: Encoding) -> Encoder:
    """With the recipe that it had then."""
    return find_encoder(encoding.encoder).with_recipe(recipe_of(encoding))


def recipe_of(encoding: Encoding) -> int:
    found = re.fullmatch(r".*-(\d+)-\w+", encoding.fingerprint)
    return int(found[1]) if found else 1


def offers(media: Sequence[Media]) -> list[Offer]:
    """Those that need no file from the user. The default comes first."""
    default = default_encoder(media)
    others = (own() for own in _ready_made() if own.kind == default.kind and own.id != default.id)
    return [encoder.offer() for encoder in (default, *others)]


def _ready_made() -> list[type[Encoder]]:
    return [encoder for encoder in ENCODERS.values() if not encoder.needs_location]


def find_encoder(option: str) -> Encoder:
    """``option`` is an id, a folder with a published model's files, or an ONNX file."""
    if option.lower() in ENCODERS:
        return ENCODERS[option.lower()]()
    path = Path(option).expanduser().absolute()
    # A sentence model's folder may hold safetensors too, so the encoders that ask for more come first.
    for encoder in (OwnModel, MiniLM, Multilingual, Dinov2):
        if encoder.lies_at(path):
            return encoder(path)
    if path.exists():
        raise ShiftlensError(
            f"{path} is no encoder. Give an .onnx file, or a folder with DINOv2's model.safetensors or with "
            "a MiniLM's tokenizer.json and its model.onnx or model.safetensors."
        )
    ids = ", ".join(encoder.id for encoder in _ready_made())
    raise ShiftlensError(f"There is no encoder {option}. Choose from {ids}, or give the path of a model.")
