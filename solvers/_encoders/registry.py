"""The encoders. The first of each kind is its default."""

from pathlib import Path

from .._core import MediaKind, ShiftlensError
from .bag_of_words import BagOfWords
from .base import Encoder, Offer
from .dinov2 import Dinov2
from .minilm import MiniLM
from .own_model import OwnModel
from .tfidf import Tfidf

ENCODERS: dict[str, type[Encoder]] = {
    encoder.id: encoder
    for encoder in (
        Dinov2,
        BagOfWords,
        OwnModel,
        MiniLM,
        Tfidf,
    )
}


def default_encoder(kind: MediaKind) -> Encoder:
    return next(encoder for encoder in ENCODERS.values() if encoder.kind == kind)()


def offers(kind: MediaKind) -> list[Offer]:
    """Those that need no file from the user. The default comes first."""
    return [encoder().offer() for encoder in _ready_made() if encoder.kind == kind]


def _ready_made() -> list[type[Encoder]]:
    return [encoder for encoder in ENCODERS.values() if not encoder.needs_location]


def find_encoder(option: str) -> Encoder:
    """``option`` is an id, a folder with a published model's files, or an ONNX file."""
    if option.lower() in ENCODERS:
        return ENCODERS[option.lower()]()
    path = Path(option).expanduser().absolute()
    # A sentence model's folder may hold safetensors too, so the encoders that ask for more come first.
    for encoder in reversed(ENCODERS.values()):
        if encoder.lies_at(path):
            return encoder(path)
    if path.exists():
        raise ShiftlensError(
            f"{path} is no encoder. Give an .onnx file, or a folder with DINOv2's model.safetensors or with "
            "MiniLM's model.onnx and tokenizer.json."
        )
    ids = ", ".join(encoder.id for encoder in _ready_made())
    raise ShiftlensError(f"There is no encoder {option}. Choose from {ids}, or give the path of a model.")
