"""DINOv2-small (Oquab et al. 2023), with its weights rounded to integers."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from .._core import Progress, Update
from .base import Describe
from .hub import Published, PublishedEncoder
from .pixels import Framing
from .runtime import built_session


class Dinov2(PublishedEncoder):
    id, kind, title = "dinov2", "image", "DINOv2-small"
    summary = "A network trained on photographs of all kinds. The best choice for most images."
    recipe = 2
    published = Published(
        "facebook/dinov2-small",
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        {
            "model.safetensors": (
                88_249_960,
                "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
            )
        },
    )

    def start(self, progress: Progress) -> Describe:
        (weights,) = self.files(progress)
        progress(Update(f"Loading {self.title}"))
        session, framing = _network(weights, self.fingerprint), Framing(is_cropped=self.recipe == 1)
        return lambda path: session.run(None, {"pixels": framing.pixels(path)})[0][0]


@lru_cache(1)
def _network(weights: Path, fingerprint: str) -> Any:
    return built_session("vision_transformer", weights, "DINOv2")
