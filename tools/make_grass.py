#!/usr/bin/env python3
"""Generates scenes/textures/grass.png: blades that hang from a plaited band. It wraps from side to side."""
import math
import random
from pathlib import Path

from PIL import Image, ImageDraw

WIDTH, HEIGHT, OVERSAMPLING = 768, 256, 3
BAND = 0.09  # of the height


def draw_blade(draw: ImageDraw.ImageDraw, chance: random.Random, light: float) -> None:
    """In steps down its length, since it tapers, and dries towards its tip."""
    steps = 24
    root, lean, phase = chance.random(), chance.uniform(-0.012, 0.012), chance.uniform(0, 6)
    length, width, dryness = chance.uniform(0.6, 1.15), chance.uniform(0.0016, 0.0034), chance.random()

    def rim(step: int, side: int, turn: int) -> tuple[float, float]:
        along = step / steps
        x = root + turn + lean * along + 0.002 * math.sin(5 * along + phase) + side * width * (1 - along ** 3)
        return x * WIDTH * OVERSAMPLING, along * length * HEIGHT * OVERSAMPLING

    for step in range(steps):
        dry = dryness * (0.35 + 0.65 * step / steps)
        red, green, blue = (round(light * (fresh + dry * (straw - fresh)))
                            for fresh, straw in zip((78, 150, 44), (222, 204, 110)))
        for turn in (-1, 0, 1):
            draw.polygon([rim(step, -1, turn), rim(step, 1, turn), rim(step + 1, 1, turn),
                          rim(step + 1, -1, turn)], fill=(red, green, blue))


def draw_band(draw: ImageDraw.ImageDraw) -> None:
    plaits = 64
    pitch, height = WIDTH * OVERSAMPLING / plaits, BAND * HEIGHT * OVERSAMPLING
    draw.rectangle((0, 0, WIDTH * OVERSAMPLING, height), fill=(104, 72, 36))
    for plait in range(-1, plaits + 1):
        for rim, color in ((0.0, (206, 166, 96)), (height, (180, 138, 74))):
            draw.line((plait * pitch, rim, (plait + 1) * pitch, height / 2), color, round(height / 4))


def main() -> None:
    blades, chance = 1500, random.Random(1)
    picture = Image.new("RGB", (WIDTH * OVERSAMPLING, HEIGHT * OVERSAMPLING), (30, 54, 20))
    draw = ImageDraw.Draw(picture)
    for blade in range(blades):
        draw_blade(draw, chance, light=0.4 + 0.6 * blade / blades)  # those behind lie in shadow
    draw_band(draw)
    path = Path(__file__).resolve().parent.parent / "scenes/textures/grass.png"
    path.parent.mkdir(exist_ok=True)
    picture.reduce(OVERSAMPLING).quantize(64).save(path, optimize=True)


if __name__ == "__main__":
    main()
