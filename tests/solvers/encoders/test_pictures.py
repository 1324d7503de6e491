import numpy as np
import pytest
from PIL import Image

from shiftlens.solvers._core import BadPicture, Media, open_picture, pictures
from shiftlens.solvers._encoders.pixels import Framing

RAMP = np.tile(np.linspace(0, 255, 64).astype(np.uint8), (32, 1))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((f"grey.{suffix}", RAMP) for suffix in ("jpg", "png", "webp", "tif", "bmp")),
        ("16-bit.png", RAMP.astype(np.uint16) * 257),
        ("16-bit.tif", RAMP.astype(np.uint16) * 257),
        ("12-bit.tif", RAMP.astype(np.uint16) * 16),
        ("float.tif", RAMP.astype(np.float32) / 255),
        ("opaque.png", np.dstack([RAMP, RAMP, RAMP, np.full_like(RAMP, 255)])),
        ("black-on-nothing.png", np.dstack([0 * RAMP, 255 - RAMP])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_way_to_save_a_picture_gives_that_picture(tmp_path, name, values):
    Image.fromarray(values).save(tmp_path / name)
    read = np.asarray(open_picture(str(tmp_path / name), 256), float)
    assert read.shape == (32, 64, 3)
    assert np.abs(read - RAMP[..., None]).mean() < 2


def test_a_photograph_is_turned_as_its_camera_says(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(RAMP)).save(tmp_path / "turned.jpg", exif=exif)
    assert (
        np.abs(np.asarray(open_picture(str(tmp_path / "turned.jpg"), 256), float)[..., 0] - RAMP).mean() < 2
    )


def test_a_picture_past_the_limit_is_refused_from_its_header(tmp_path, paint, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_PIXELS", 1000)
    path = paint(tmp_path / "large.png")
    path.write_bytes(path.read_bytes()[:60])
    with pytest.raises(BadPicture, match="over the limit"):
        open_picture(str(path), 256)


def test_a_thumbnail_keeps_its_shape_and_follows_its_file(tmp_path, paint):
    media = Media.of("image", [paint(tmp_path / "a.png"), tmp_path / "absent.png", ""])
    assert media.thumbnail(0, 24).shape == (18, 24, 3)
    assert (media.text(0), media.thumbnail(1, 24), media.thumbnail(2, 24)) == ("a.png", None, None)
    paint(tmp_path / "a.png", "blue", (400, 400))
    assert media.thumbnail(0, 24).mean((0, 1)).argmax() == 2


@pytest.mark.parametrize("size", [(300, 200), (256, 700), (40, 4000)])
def test_the_earlier_framing_equals_resizing_and_then_cropping(tmp_path, paint, size):
    path = paint(tmp_path / "a.png", size=size)
    wide, high = (256 * side // min(size) for side in size)
    left, top = (wide - 224) // 2, (high - 224) // 2
    plain = (
        Image.open(path)
        .resize((wide, high), Image.Resampling.BICUBIC)
        .crop((left, top, left + 224, top + 224))
    )
    assert np.abs(Framing(is_cropped=True).framed(str(path)) - np.asarray(plain, float)).mean() < 0.3
