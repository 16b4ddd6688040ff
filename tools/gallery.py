#!/usr/bin/env python3
"""Makes docs/gallery.jpg from one frame of each of nine shipped scenes. Usage: gallery.py BUILD"""
import subprocess
import sys
from pathlib import Path

from PIL import Image

FRAMES = {"drape": 100, "banner": 150, "flag": 120, "wring": 150, "skirt": 150, "tear": 70,
          "tablecloth": 70, "hula": 200, "trampoline": 60}
COLUMNS, WIDTH, HEIGHT, GAP = 3, 720, 480, 8


def draw(build: Path, name: str, frame: int) -> Image.Image:
    folder = build / "gallery" / name
    subprocess.run([build / "clothsim", "run", f"scenes/{name}.json", "-o", folder, "--frames", str(frame),
                    "--set", f'output={{"formats": ["png"], "every": {frame}}}',
                    "--set", f"render.size=[{WIDTH}, {HEIGHT}]", "--set", "render.samples=16", "--quiet"],
                   check=True)
    return Image.open(folder / f"png/frame_{frame:04}.png")


def main() -> None:
    rows = len(FRAMES) // COLUMNS
    sheet = Image.new("RGB", (COLUMNS * (WIDTH + GAP) - GAP, rows * (HEIGHT + GAP) - GAP), "white")
    for place, (name, frame) in enumerate(FRAMES.items()):
        corner = (place % COLUMNS * (WIDTH + GAP), place // COLUMNS * (HEIGHT + GAP))
        sheet.paste(draw(Path(sys.argv[1]), name, frame), corner)
    sheet.save("docs/gallery.jpg", quality=90, subsampling=0)


if __name__ == "__main__":
    main()
