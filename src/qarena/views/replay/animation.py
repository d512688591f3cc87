"""A recording as a GIF."""

import io
import math
import warnings
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from qarena.pictures.painter import Painter
from qarena.pictures.shapes import CHALK, INK, PLAYER_COLOURS, Frame
from qarena.views.replay.recording import Recording

SIZE = 480
FRAME_SECONDS, MAX_SECONDS, LAST_FRAME_SECONDS = 0.05, 30, 1.5
LINE_HEIGHT, FONT_PIXELS, GAP = 26, 14, 10
COLOURS, PALETTE_FRAMES = 32, 8


def _labels(names: Sequence[str]) -> list[str]:
    labels = [" ".join(name.split())[:20] for name in names]
    return [f"{number}  {label}" for number, label in enumerate(labels, 1)] if len(names) > 2 else labels


def _columns(width: int, labels: Sequence[str], frame: Frame) -> int:
    """A team's energies can be too long to stand beside another's."""
    font, lines = ImageFont.load_default(FONT_PIXELS), zip(labels, frame.standings, strict=True)
    return 2 if all(font.getlength(label + standing) + 2 * GAP <= width / 2 for label, standing in lines) else 1


def _with_scoreboard(field: Image.Image, labels: Sequence[str], frame: Frame, columns: int) -> Image.Image:
    top = LINE_HEIGHT * math.ceil(len(labels) / columns)
    image = Image.new("RGB", (field.width, field.height + top), INK)
    image.paste(field, (0, top))
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(FONT_PIXELS)
    for player, (label, standing) in enumerate(zip(labels, frame.standings, strict=True)):
        x, y = GAP + player % columns * field.width // columns, (player // columns + 0.5) * LINE_HEIGHT
        pen.text((x, y), label, PLAYER_COLOURS[player], font, "lm")
        pen.text((x + font.getlength(label) + GAP, y), standing, CHALK, font, "lm")
    return image


def gif(recording: Recording) -> bytes:
    scene, labels = recording.scene, _labels(recording.names)
    frames = recording.frames[: int(MAX_SECONDS / scene.step_seconds) + 1]
    if len(frames) < len(recording.frames):
        warnings.warn(f"The GIF holds the first {MAX_SECONDS} seconds. The .html replay has all.", stacklevel=2)
    stride, painter = max(1, round(FRAME_SECONDS / scene.step_seconds)), Painter(scene, SIZE)
    frames = [*frames[:-1:stride], frames[-1]]
    columns = _columns(painter.paint(frames[0]).width, labels, frames[0])

    def painted(frame: Frame) -> Image.Image:
        return _with_scoreboard(painter.paint(frame), labels, frame, columns)

    # With one palette and no dithering, only what moves differs between frames, and only that is stored.
    samples = [painted(frame) for frame in frames[:: math.ceil(len(frames) / PALETTE_FRAMES)] + frames[-1:]]
    strip = Image.new("RGB", (samples[0].width, samples[0].height * len(samples)))
    for number, sample in enumerate(samples):
        strip.paste(sample, (0, number * sample.height))
    palette = strip.quantize(COLOURS, Image.Quantize.FASTOCTREE)
    images = (painted(frame).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    seconds = [*[stride * scene.step_seconds] * (len(frames) - 1), LAST_FRAME_SECONDS]
    file = io.BytesIO()
    next(images).save(file, "GIF", save_all=True, append_images=images, duration=[1000 * s for s in seconds], loop=0)
    return file.getvalue()
