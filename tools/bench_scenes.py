"""The scenes that bench.py times."""
import random
from pathlib import Path
from typing import Any

Scene = dict[str, Any]
FRAMES = 120


def hang(n: int, substeps: Any = "auto", **cloth: Any) -> Scene:
    material = {"density": 0.2, "stretch": 1000, "shear": 50, "bend": 1e-5}
    sheet = {"grid": {"resolution": [n, n], "plane": "xz"}, "material": material,
             "pins": [{"select": {"side": "top", "count": 2}}], **cloth}
    return {"frames": FRAMES, "air": {"density": 0}, "cloths": [sheet], "output": {"formats": []},
            "solver": {"substeps": substeps, "self_collision": False}}


def curtain(n: int, events: list[Scene], **cloth: Any) -> Scene:
    """Hang's fabric, upright and held along its top."""
    scene = hang(n, grid={"resolution": [n, n]}, pins=[{"select": {"side": "top"}}], **cloth)
    return {**scene, "frames": 60, "events": events}


def pile(columns: int, frames: int) -> Scene:
    """A strip falls on its end."""
    material = {"density": 0.2, "stretch": 500, "shear": 50, "bend": 1e-5, "thickness": 0.002,
                "friction": 0.4}
    strip = {"grid": {"size": [0.4, 2], "resolution": [columns, 5 * columns]}, "material": material,
             "transform": {"rotate": [3, 10, 1], "translate": [0, 1.06, 0]}}
    return {"frames": frames, "air": {"density": 0}, "solver": {"damping": 1}, "cloths": [strip],
            "colliders": [{"type": "plane"}], "output": {"formats": []}}


def balls(count: int) -> Scene:
    """A layer of balls, as deep at any count, falls on a floor."""
    half = 0.01 * count ** 0.5
    box = {"min": [-half, 0.02, -half], "max": [half, 0.3, half]}
    return {"frames": 60, "colliders": [{"type": "plane"}], "output": {"formats": []},
            "particles": [{"box": box, "count": count, "radius": 0.015}]}


def from_obj(scene: Scene, path: Path, n: int, jitter: float) -> Scene:
    """Hang from a file whose vertices and faces are shuffled.

    With jitter, a share of a cell, the mesh is irregular as a garment is: its vertices are moved, and its
    diagonals run either way.
    """
    chance = random.Random(1)
    order = chance.sample(range(n * n), n * n)
    number = {vertex: place for place, vertex in enumerate(order)}
    faces = []
    for a in (row * n + column for row in range(n - 1) for column in range(n - 1)):
        b, c, d = a + n, a + n + 1, a + 1
        faces += [(a, b, d), (b, c, d)] if jitter and chance.random() < 0.5 else [(a, b, c), (a, c, d)]
    chance.shuffle(faces)

    def place(index: int) -> float:
        return (index + jitter * chance.uniform(-1, 1)) / (n - 1) - 0.5

    path.write_text("".join([f"v {place(vertex % n):.7f} 0 {place(vertex // n):.7f}\n" for vertex in order] +
                            [f"f {number[a] + 1} {number[b] + 1} {number[c] + 1}\n" for a, b, c in faces]))
    cloth = {**scene["cloths"][0], "grid": None, "mesh": {"file": str(path), "grain": [0, 0, 1]},
             "pins": [{"select": {"vertices": [number[0], number[n - 1]]}}]}
    return {**scene, "cloths": [cloth]}
