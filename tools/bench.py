#!/usr/bin/env python3
"""Times clothsim beside Jolt on the Hang scene, and prints medians and ratios from this one run.

Only stepping is timed. The contenders take turns, so that a noisy machine slows all of them alike.
"""
import argparse
import csv
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Optional

Scene = dict[str, Any]
FRAMES = 120
# The fewest substeps that keep the mean strain under 1% in every frame, with tethers.
JOLT_QUALITY_SUBSTEPS = {64: 24, 128: 44}
OUR_QUALITY_SUBSTEPS = {64: 20, 128: 42}
JOLT_FLAGS = "-std=c++17 -O2 -DNDEBUG -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -mfpmath=sse -pthread".split() + [
    f"-DJPH_{name}" for name in ("SHARED_LIBRARY CROSS_PLATFORM_DETERMINISTIC OBJECT_STREAM USE_AVX2 USE_AVX "
                                 "USE_SSE4_1 USE_SSE4_2 USE_LZCNT USE_TZCNT USE_F16C").split()]


@dataclass
class Result:
    milliseconds: float  # a frame
    strain: float  # the highest mean strain of any frame


@dataclass
class Contender:
    name: str
    run: Callable[[], Result]
    results: list[Result] = field(default_factory=list)

    def median(self) -> float:
        return statistics.median(result.milliseconds for result in self.results)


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


class Clothsim:
    def __init__(self, program: Path, folder: Path, simd: str) -> None:
        self.program, self.folder, self.simd = program, folder, simd

    def command(self, scene: Scene, threads: int) -> list[str]:
        path = self.folder / "scene.json"
        path.write_text(json.dumps(scene))
        return [str(self.program), "run", str(path), "-o", str(self.folder / "out"), "--quiet",
                "--threads", str(threads), "--simd", self.simd]

    def column(self, file: str, name: str) -> list[float]:
        with open(self.folder / "out" / file, newline="") as rows:
            return [float(row[name]) for row in csv.DictReader(rows)]

    def time(self, scene: Scene, threads: int = 1) -> Result:
        done = subprocess.run(self.command(scene, threads), capture_output=True, text=True)
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return Result(statistics.mean(self.column("timing.csv", "solve_ms")[1:]),
                      max(self.column("metrics.csv", "mean_strain")))

    def time_substep(self, scene: Scene) -> Result:
        frame = self.time(scene, 2)
        return Result(frame.milliseconds / self.column("metrics.csv", "substeps")[-1], frame.strain)

    def peak_bytes(self, scene: Scene) -> int:
        command = self.command(scene, 1)
        _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
        if status != 0:
            raise SystemExit("clothsim failed")
        return int(usage.ru_maxrss) * 1024


def build_jolt_driver(build: Path) -> Optional[Path]:
    prefix = Path(os.environ.get("JOLT", build / "jolt")).resolve()
    if not (prefix / "include/Jolt/Jolt.h").exists():
        print(f"Jolt is not in {prefix}, so clothsim runs alone. To get it (x86-64 with AVX2; needs g++):\n"
              f"    micromamba create -y -p {prefix} -c conda-forge jolt-physics=5.5.0\n"
              "or set JOLT to where it is installed.\n")
        return None
    driver = build / "jolt_hang"
    subprocess.run([os.environ.get("CXX", "g++"), *JOLT_FLAGS, f"-I{prefix}/include",
                    str(Path(__file__).with_name("jolt_hang.cpp")), f"-L{prefix}/lib",
                    f"-Wl,-rpath,{prefix}/lib", "-lJolt", "-o", str(driver)], check=True)
    return driver


def time_jolt(driver: Path, n: int, substeps: int, mode: str) -> Result:
    printed = subprocess.check_output([str(driver), str(n), str(substeps), "1", mode, str(FRAMES)], text=True)
    return Result(*map(float, printed.split()))


def time_blender() -> Result:
    script = Path(__file__).with_name("blender_pile.py")
    # Debian's Blender takes its libraries from beside the first Python on PATH.
    path = os.path.dirname(shutil.which("blender") or "") + os.pathsep + os.environ["PATH"]
    printed = subprocess.check_output(["blender", "-b", "--factory-startup", "-t", "2", "-P", str(script)],
                                      text=True, env={**os.environ, "PATH": path})
    return Result(*map(float, printed.split("result:")[1].split()[:2]))


def contenders(ours: Clothsim, jolt: Optional[Path], n: int) -> list[Contender]:
    work = hang(n, 20, sticks={"bending": 0.1})
    quality = hang(n, OUR_QUALITY_SUBSTEPS[n], sticks={"bending": 0.1, "tethers": True})
    entries = [Contender("sticks, equal work", lambda: ours.time(work)),
               Contender("sticks, equal work, 2 threads", lambda: ours.time(work, 2)),
               Contender("sticks, equal quality", lambda: ours.time(quality)),
               Contender("fabric", lambda: ours.time(hang(n))),
               Contender("fabric, 2 threads", lambda: ours.time(hang(n), 2))]
    rip = {"type": "grab", "time": 0, "select": {"sphere": {"center": [0.3, -0.4, 0], "radius": 0.1}},
           "move": [-0.9, -0.5, 0.3]}
    flame = {"type": "ignite", "time": 0, "select": {"side": "bottom"}}
    tearing = curtain(n, [rip], tear={"strain": 0.1, "time": 0.01})
    entries += [Contender("curtain, intact", lambda: ours.time(curtain(n, []))),
                Contender("curtain, tearing", lambda: ours.time(tearing)),
                Contender("curtain, burning", lambda: ours.time(curtain(n, [flame], burn={"duration": 0.3}))),
                Contender("2,000 balls", lambda: ours.time(balls(2000))),
                Contender("20,000 balls", lambda: ours.time(balls(20000)))]
    side = hang(n, pins=[{"select": {"side": "top"}}])
    entries += [Contender("side, no contact", lambda: ours.time(side, 2)),
                Contender("side, self-collision", lambda: ours.time({**side, "solver": {}}, 2)),
                Contender("Pile, 2 threads", lambda: ours.time(pile(32, 240), 2)),
                Contender("a substep of Pile 24", lambda: ours.time_substep(pile(24, 90))),
                Contender("a substep of Pile 48", lambda: ours.time_substep(pile(48, 90)))]
    if shutil.which("blender"):
        entries.append(Contender("Blender, Pile", time_blender))
    if jolt:
        driver = jolt
        entries += [Contender("Jolt, equal work", lambda: time_jolt(driver, n, 20, "work")),
                    Contender("Jolt, equal quality",
                              lambda: time_jolt(driver, n, JOLT_QUALITY_SUBSTEPS[n], "quality"))]
    return entries


# The first's speed over the second's.
RATIOS = [("sticks, equal work", "Jolt, equal work"),
          ("sticks, equal quality", "Jolt, equal quality"),
          ("fabric", "Jolt, equal quality"),
          ("sticks, equal work, 2 threads", "sticks, equal work"),
          ("fabric, 2 threads", "fabric")]
# The first's time over the second's.
COSTS = [("curtain, tearing", "curtain, intact"),
         ("curtain, burning", "curtain, intact"),
         ("20,000 balls", "2,000 balls"),
         ("side, self-collision", "side, no contact"),
         ("Pile, 2 threads", "Jolt, equal work"),
         ("Blender, Pile", "Pile, 2 threads"),
         ("a substep of Pile 48", "a substep of Pile 24")]


def report(entries: list[Contender]) -> None:
    print(f"{'':32}{'ms a frame':>12}{'peak mean strain':>18}")
    for entry in entries:
        print(f"{entry.name:32}{entry.median():12.2f}{entry.results[0].strain:18.2%}")
    medians = {entry.name: entry.median() for entry in entries}
    print()
    for first, second in RATIOS:
        if first in medians and second in medians:
            print(f"{first:32}{medians[second] / medians[first]:7.2f} x the speed of {second}")
    for first, second in COSTS:
        if first in medians and second in medians:
            print(f"{first:32}{medians[first] / medians[second]:7.2f} x the time of {second}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--size", type=int, default=128, choices=sorted(JOLT_QUALITY_SUBSTEPS))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--simd", default="auto")
    parser.add_argument("--only", default="", help="a pattern for the names of the lines to run")
    options = parser.parse_args()
    jolt = build_jolt_driver(options.build)
    with tempfile.TemporaryDirectory() as folder:
        ours = Clothsim(options.build / "clothsim", Path(folder), options.simd)
        entries = [entry for entry in contenders(ours, jolt, options.size)
                   if re.search(options.only, entry.name)]
        print(f"Hang, n = {options.size}, SIMD {options.simd}: median of {options.rounds} rounds\n",
              flush=True)
        for _ in range(options.rounds):
            for entry in entries:
                entry.results.append(entry.run())
        report(entries)
        peak = ours.peak_bytes({**hang(512), "frames": 1, "solver": {}, "output": {"formats": ["obj", "ply"]}})
        print(f"\nPeak memory, 512 x 512 fabric to OBJ and PLY: {peak / 512 ** 2:.0f} bytes a vertex")


if __name__ == "__main__":
    main()
