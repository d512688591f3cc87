"""Frames as images, with no display."""

import functools
import math

from PIL import Image, ImageDraw, ImageFont

from qarena.core.sketch import CIRCLE, LINE
from qarena.pictures.shapes import CHALK, POINT_RADIUS, Frame, Mark, Piece, Scene, Sprite

OVERSAMPLING = 2  # Pillow's polygons have hard edges, which shrinking smooths
LABEL_PIXELS = 11


class Painter:
    """Paints frames of one scene. The longer side of an image has about `size` pixels."""

    def __init__(self, scene: Scene, size: int) -> None:
        self.scene, self.scale = scene, OVERSAMPLING * size / max(scene.width, scene.height)
        self.font = ImageFont.load_default(OVERSAMPLING * LABEL_PIXELS)
        # Video encoders want even sides.
        step = 2 * OVERSAMPLING
        width, height = (step * int(side * self.scale / step) for side in (scene.width, scene.height))
        self.backdrop = Image.new("RGB", (width, height))
        self._draw(ImageDraw.Draw(self.backdrop, "RGBA"), scene.backdrop, Piece(0, 0.0, 0.0))

    def paint(self, frame: Frame) -> Image.Image:
        image = self.backdrop.copy()
        pen = ImageDraw.Draw(image, "RGBA")
        for piece in frame.pieces:
            self._draw(pen, self.scene.sprites[piece.sprite], piece)
            if piece.label:
                pen.text(self._pixel(piece.x, piece.y - self.scene.label_drop), piece.label, CHALK, self.font, "mm")
        for mark in frame.marks:
            self._mark(pen, mark)
        return image.reduce(OVERSAMPLING)

    def _mark(self, pen: ImageDraw.ImageDraw, mark: Mark) -> None:
        if mark.kind == LINE:
            pen.line([self._pixel(mark.x, mark.y), self._pixel(mark.third, mark.fourth)], mark.colour, OVERSAMPLING)
        elif mark.kind == CIRCLE:
            pen.ellipse(self._square(mark, mark.third), None, mark.colour, OVERSAMPLING)
        else:
            pen.ellipse(self._square(mark, POINT_RADIUS), mark.colour)

    def _square(self, mark: Mark, radius: float) -> list[tuple[float, float]]:
        return [self._pixel(mark.x - radius, mark.y + radius), self._pixel(mark.x + radius, mark.y - radius)]

    def _pixel(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.scene.left) * self.scale, (self.scene.bottom + self.scene.height - y) * self.scale

    def _draw(self, pen: ImageDraw.ImageDraw, sprite: Sprite, piece: Piece) -> None:
        cos, sin = math.cos(piece.angle), math.sin(piece.angle)
        for shape in sprite:
            stretched = ((x * piece.length, y * piece.width) for x, y in shape.points)
            points = [self._pixel(piece.x + x * cos - y * sin, piece.y + x * sin + y * cos) for x, y in stretched]
            if shape.fill:
                pen.polygon(points, shape.fill)
            if shape.outline:
                pen.line([*points, points[0]], shape.outline, OVERSAMPLING)


painter_for = functools.lru_cache(maxsize=4)(Painter)
