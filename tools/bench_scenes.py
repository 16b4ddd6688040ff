"""The scenes that bench.py times."""
import math
import random
from pathlib import Path
from typing import Any

Scene = dict[str, Any]
FRAMES = 120
SCENES = Path(__file__).resolve().parent.parent / "scenes"
DANCER = SCENES / "meshes/dancer/dancer.glb"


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


def crowded_balls(count: int) -> Scene:
    """Balls that start in one cubic metre, and overlap."""
    return {"frames": 2, "colliders": [{"type": "plane"}], "output": {"formats": []},
            "particles": [{"box": {"min": [0, 1, 0], "max": [1, 2, 1]}, "count": count}]}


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


def write_rings(path: Path, rings: list[tuple[float, float]], spacing: float) -> int:
    """An irregular mesh through circles about the y axis, each a radius and a height. Returns the first's count."""
    chance = random.Random(1)
    lines: list[str] = []
    turns: list[list[tuple[float, int]]] = []  # of each ring's vertices: the share of a turn, and the number
    count = 0
    for radius, height in rings:
        around, phase = max(round(2 * math.pi * radius / spacing), 1), chance.uniform(0.2, 0.8)
        ring = [((i + phase + chance.uniform(-0.15, 0.15)) / around, count + i + 1) for i in range(around)]
        lines += [f"v {radius * math.sin(math.tau * turn):.7f} {height:.7f} {radius * math.cos(math.tau * turn):.7f}"
                  for turn, _ in ring]
        turns.append(ring + [(ring[0][0] + 1, ring[0][1])] * (around > 1))
        count += around
    for inner, outer in zip(turns, turns[1:]):
        i = j = 0
        while i + 1 < len(inner) or j + 1 < len(outer):
            is_outer = i + 1 == len(inner) or (j + 1 < len(outer) and
                                               outer[j + 1][0] - inner[i][0] < inner[i + 1][0] - outer[j][0])
            lines.append(f"f {inner[i][1]} {outer[j][1]} {(outer[j + 1] if is_outer else inner[i + 1])[1]}")
            i, j = i + (not is_outer), j + is_outer
    path.write_text("\n".join(lines) + "\n")
    return len(turns[0]) - 1


def dance(path: Path) -> Scene:
    """An irregular cotton skirt of 10,000 vertices is pinned to the dancer's waist."""
    rows = 60
    waist = write_rings(path, [(0.15 + 0.3 * row / rows, 1.08 - 0.6 * row / rows) for row in range(rows + 1)], 0.0115)
    skirt = {"mesh": str(path), "pins": [{"select": {"vertices": list(range(waist))}, "follow": 0}]}
    body = {"type": "mesh", "file": str(DANCER), "animation": {"clip": "Dance", "start": 0.5, "blend": 0.5}}
    return {"frames": 75, "fps": 30, "cloths": [skirt], "colliders": [body], "output": {"formats": []}}


def drape(path: Path) -> Scene:
    """An irregular round cotton cloth of 12,500 vertices falls on a ball."""
    write_rings(path, [(0.45 * ring / 64, 0.152) for ring in range(65)], 0.00735)
    return {"frames": FRAMES, "air": {"density": 0}, "solver": {"damping": 3}, "output": {"formats": []},
            "cloths": [{"mesh": {"file": str(path), "grain": [0, 0, 1]}}],
            "colliders": [{"type": "sphere", "radius": 0.15, "friction": 1}]}


def million(path: Path) -> Scene:
    """An irregular tube of a million vertices."""
    write_rings(path, [(1.6, 0.01 * row) for row in range(1000)], 0.01)
    return {"cloths": [{"mesh": str(path)}]}


def labelled(has_label: bool) -> Scene:
    """A cotton sheet, beside a small and finely meshed leather label."""
    top = [{"select": {"side": "top"}}]
    sheet = {"grid": {"resolution": 96}, "transform": {"rotate": [30, 0, 0]}, "pins": top}
    label = {"grid": {"size": 0.02, "resolution": 12}, "material": "leather", "pins": top,
             "transform": {"translate": [2, 0, 0]}}
    return {"frames": 30, "air": {"density": 0}, "cloths": [sheet, *[label] * has_label], "output": {"formats": []}}
