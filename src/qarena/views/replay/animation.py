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
LINE_HEIGHT, FONT_PIXELS = 26, 14
COLOURS, PALETTE_FRAMES = 32, 8


def _with_scoreboard(field: Image.Image, names: Sequence[str], frame: Frame) -> Image.Image:
    top = LINE_HEIGHT * math.ceil(len(names) / 2)
    image = Image.new("RGB", (field.width, field.height + top), INK)
    image.paste(field, (0, top))
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(FONT_PIXELS)
    for player, (name, standing) in enumerate(zip(names, frame.standings, strict=True)):
        x, y = 10 + player % 2 * field.width // 2, (player // 2 + 0.5) * LINE_HEIGHT
        label = " ".join(name.split())[:20]
        if len(names) > 2:
            label = f"{player + 1}  {label}"
        pen.text((x, y), label, PLAYER_COLOURS[player], font, "lm")
        pen.text((x + font.getlength(label) + 10, y), standing, CHALK, font, "lm")
    return image


def gif(recording: Recording) -> bytes:
    scene, names = recording.scene, list(recording.names)
    frames = recording.frames[: int(MAX_SECONDS / scene.step_seconds) + 1]
    if len(frames) < len(recording.frames):
        warnings.warn(f"The GIF holds the first {MAX_SECONDS} seconds. The .html replay has all.", stacklevel=2)
    stride, painter = max(1, round(FRAME_SECONDS / scene.step_seconds)), Painter(scene, SIZE)
    frames = [*frames[:-1:stride], frames[-1]]

    def painted(frame: Frame) -> Image.Image:
        return _with_scoreboard(painter.paint(frame), names, frame)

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
