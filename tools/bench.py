#!/usr/bin/env python3
"""Times clothsim beside its peers, and prints medians and ratios from this one run.

The contenders take turns, so that a noisy machine slows all of them alike.
"""
import argparse
import csv
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, NamedTuple, Optional

import bench_peers as peers
from bench_scenes import (DANCER, SCENES, Scene, balls, crowded_balls, curtain, dance, drape, from_obj, hang, labelled,
                          million, pile)

N = 128
# The fewest substeps that keep the mean strain under 1% in every frame, with tethers.
JOLT_QUALITY_SUBSTEPS, OUR_QUALITY_SUBSTEPS = 44, 42


class Result(NamedTuple):
    time: float  # ms a frame, unless the line's name says otherwise
    strain: float = 0  # the highest mean strain of any frame


Lines = dict[str, Callable[[], Result]]


class Clothsim:
    def __init__(self, program: Path, folder: Path, simd: str) -> None:
        self.program, self.folder, self.simd = program, folder, simd

    def command(self, scene: Scene, threads: int, backend: str = "cpu", out: str = "out") -> list[str]:
        path = self.folder / "scene.json"
        path.write_text(json.dumps(scene))
        shutil.rmtree(self.folder / out, ignore_errors=True)
        return [str(self.program), "run", str(path), "-o", str(self.folder / out), "--quiet",
                "--threads", str(threads), "--simd", self.simd, *(["--backend", backend] * (backend != "cpu"))]

    def column(self, file: str, name: str) -> list[float]:
        with open(self.folder / "out" / file, newline="") as rows:
            return [float(row[name]) for row in csv.DictReader(rows)]

    def step(self, scene: Scene, threads: int = 1, backend: str = "cpu", column: str = "solve_ms") -> Result:
        wall_time([self.command(scene, threads, backend)])
        return Result(statistics.mean(self.column("timing.csv", column)[1:]),
                      max(self.column("metrics.csv", "mean_strain")))

    def substep(self, scene: Scene, threads: int = 1, backend: str = "cpu") -> Result:
        """In ns a vertex and substep."""
        frame = self.step(scene, threads, backend)
        work = self.column("metrics.csv", "substeps")[-1] * self.column("metrics.csv", "vertices")[0]
        return Result(1e6 * frame.time / work, frame.strain)

    def whole(self, scene: Scene, threads: int, runs: int = 1, at_once: bool = True) -> Result:
        """From start to exit."""
        commands = [self.command(scene, threads, out=f"out{run}") for run in range(runs)]
        spent = wall_time(commands) if at_once else sum(wall_time([command]) for command in commands)
        return Result(spent / runs / scene["frames"])

    def dress(self, spacing: float) -> Result:
        """From start to exit, in ms."""
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        pattern = SCENES / "patterns/dress.json"
        return Result(wall_time([[str(self.program), "drape", str(pattern), "--body", str(DANCER),
                                  "-o", str(self.folder / "out"), "--quiet", "--threads", "2", "--simd", self.simd,
                                  "--set", f"cloths.0.pattern.spacing={spacing}"]]))

    def check(self, scene: Scene) -> Result:
        """From start to exit, in ms."""
        path = self.folder / "scene.json"
        path.write_text(json.dumps(scene))
        return Result(wall_time([[str(self.program), "check", str(path)]]))

    def peak_bytes(self, scene: Scene) -> int:
        command = self.command(scene, 1)
        _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
        if status != 0:
            raise SystemExit("clothsim failed")
        return int(usage.ru_maxrss) * 1024


def wall_time(commands: list[list[str]]) -> float:
    start = time.perf_counter()
    for process in [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
                    for command in commands]:
        said = process.communicate()[1]
        if process.returncode != 0:
            raise SystemExit(said)
    return 1000 * (time.perf_counter() - start)


def brief(n: int, frames: int) -> Scene:
    return {**hang(n), "frames": frames}


def garment_lines(ours: Clothsim) -> Lines:
    return {
        "Dance, 2 threads": lambda: ours.step(dance(ours.folder / "a.obj"), 2),
        "Drape, 2 threads": lambda: ours.step(drape(ours.folder / "a.obj"), 2),
        "sheet with a label, 2 threads": lambda: ours.step(labelled(True), 2),
        "sheet alone, 2 threads": lambda: ours.step(labelled(False), 2),
        "a whole dress at 1 cm, 2 threads": lambda: ours.dress(0.01)}


def solver_lines(ours: Clothsim) -> Lines:
    work = hang(N, 20, sticks={"bending": 0.1})
    quality = hang(N, OUR_QUALITY_SUBSTEPS, sticks={"bending": 0.1, "tethers": True})
    return {
        "sticks, equal work": lambda: ours.step(work),
        "sticks, equal work, shuffled OBJ": lambda: ours.step(from_obj(work, ours.folder / "a.obj", N, 0)),
        "sticks, equal work, 2 threads": lambda: ours.step(work, 2),
        "sticks, equal quality": lambda: ours.step(quality),
        "fabric": lambda: ours.step(hang(N)),
        "fabric, 2 threads": lambda: ours.step(hang(N), 2),
        "ns a vertex: grid 128": lambda: ours.substep(brief(N, 20)),
        "ns a vertex: irregular 128": lambda: ours.substep(from_obj(brief(N, 20), ours.folder / "a.obj", N, 0.2)),
        "ns a vertex: grid 1024": lambda: ours.substep(brief(1024, 2))}


def feature_lines(ours: Clothsim) -> Lines:
    rip = {"type": "grab", "time": 0, "select": {"sphere": {"center": [0.3, -0.4, 0], "radius": 0.1}},
           "move": [-0.9, -0.5, 0.3]}
    flame = {"type": "ignite", "time": 0, "select": {"side": "bottom"}}
    side = hang(N, pins=[{"select": {"side": "top"}}])
    return {
        "curtain, intact": lambda: ours.step(curtain(N, [])),
        "curtain, tearing": lambda: ours.step(curtain(N, [rip], tear={"strain": 0.1, "time": 0.01})),
        "curtain, burning": lambda: ours.step(curtain(N, [flame], burn={"duration": 0.3})),
        "2,000 balls": lambda: ours.step(balls(2000)),
        "20,000 balls": lambda: ours.step(balls(20000)),
        "1,000 overlapping balls": lambda: ours.step(crowded_balls(1000)),
        "10,000 overlapping balls": lambda: ours.step(crowded_balls(10000)),
        "side, no contact": lambda: ours.step(side),
        "side, self-collision": lambda: ours.step({**side, "solver": {}}),
        "Pile": lambda: ours.step(pile(32, 240)),
        "Pile, 2 threads": lambda: ours.step(pile(32, 240), 2),
        "ns a vertex: Pile 24": lambda: ours.substep(pile(24, 90), 2),
        "ns a vertex: Pile 48": lambda: ours.substep(pile(48, 90), 2)}


def program_lines(ours: Clothsim) -> Lines:
    pictured = {**brief(N, 40), "colliders": [{"type": "plane", "point": [0, -1.3, 0]}],
                "output": {"formats": ["png"]}}
    return {
        "picture, 2 threads": lambda: ours.step(pictured, 2, column="render_ms"),
        "whole run, OBJ and PLY": lambda: ours.whole({**hang(N), "output": {"formats": ["obj", "ply"]}}, 2),
        "check of a million vertices": lambda: ours.check(million(ours.folder / "a.obj")),
        "four runs at once": lambda: ours.whole(brief(N, 40), 2, runs=4),
        "four runs in turn": lambda: ours.whole(brief(N, 40), 2, runs=4, at_once=False),
        "16 x 16, default threads": lambda: ours.whole(brief(16, 1), 0, runs=50, at_once=False),
        "16 x 16, one thread": lambda: ours.whole(brief(16, 1), 1, runs=50, at_once=False)}


def opencl_lines(ours: Clothsim) -> Lines:
    def line(n: int, backend: str) -> Callable[[], Result]:
        def timed() -> Result:
            ours.step({**brief(256, 1), "fps": fps}, 1, backend)  # a driver may compile at the first large launch
            return ours.substep({**brief(n, 2), "fps": fps}, 1, backend)
        return timed

    device = re.search("device 0: .*", subprocess.check_output([ours.program, "--version"], text=True))
    if not device:
        return {}
    fps = 1200 if "Portable Computing Language" in device[0] else 60  # a whole frame would take it minutes
    return {**{f"ns a vertex: grid {n}": line(n, "cpu") for n in (256, 512)},
            **{f"ns a vertex: OpenCL {n}": line(n, "opencl") for n in (256, 512, 1024)}}


def peer_lines(build: Path) -> Lines:
    def line(driver: Optional[Path], name: str, *arguments: object) -> Lines:
        return {name: lambda: Result(*peers.time_driver(str(driver), N, *arguments))} if driver else {}

    jolt = peers.build_jolt_driver(build)
    return {**line(jolt, "Jolt, equal work", 20, 1, "work"),
            **line(jolt, "Jolt, equal quality", JOLT_QUALITY_SUBSTEPS, 1, "quality"),
            **line(peers.build_bullet_driver(build), "Bullet, equal work", 20),
            **({"Blender, Pile": lambda: Result(*peers.time_blender())} if shutil.which("blender") else {})}


# The first's time over the second's.
RATIOS = [("Dance, 2 threads", "Jolt, equal work"),
          ("Drape, 2 threads", "Jolt, equal work"),
          ("sheet with a label, 2 threads", "sheet alone, 2 threads"),
          ("a whole dress at 1 cm, 2 threads", "Jolt, equal work"),
          ("Jolt, equal work", "sticks, equal work"),
          ("Jolt, equal work", "sticks, equal work, shuffled OBJ"),
          ("Bullet, equal work", "sticks, equal work"),
          ("Jolt, equal quality", "sticks, equal quality"),
          ("Jolt, equal quality", "fabric"),
          ("ns a vertex: irregular 128", "ns a vertex: grid 128"),
          ("ns a vertex: grid 1024", "ns a vertex: grid 128"),
          ("sticks, equal work", "sticks, equal work, 2 threads"),
          ("fabric", "fabric, 2 threads"),
          ("Pile", "Pile, 2 threads"),
          ("Pile, 2 threads", "Jolt, equal work"),
          ("Blender, Pile", "Pile, 2 threads"),
          ("ns a vertex: Pile 48", "ns a vertex: Pile 24"),
          ("side, self-collision", "side, no contact"),
          ("curtain, tearing", "curtain, intact"),
          ("curtain, burning", "curtain, intact"),
          ("20,000 balls", "2,000 balls"),
          ("10,000 overlapping balls", "1,000 overlapping balls"),
          ("picture, 2 threads", "Jolt, equal work"),
          ("whole run, OBJ and PLY", "fabric, 2 threads"),
          ("four runs at once", "four runs in turn"),
          ("16 x 16, default threads", "16 x 16, one thread"),
          *((f"ns a vertex: grid {n}", f"ns a vertex: OpenCL {n}") for n in (256, 512, 1024))]


def report(results: dict[str, list[Result]]) -> None:
    medians = {name: statistics.median(result.time for result in own) for name, own in results.items()}
    print(f"{'':36}{'ms a frame':>12}{'peak mean strain':>18}")
    for name, own in results.items():
        print(f"{name:36}{medians[name]:12.2f}" + (f"{own[0].strain:18.2%}" if own[0].strain else ""))
    print()
    for first, second in RATIOS:
        if first in medians and second in medians:
            print(f"{first:36}{medians[first] / medians[second]:7.2f} x the time of {second}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--simd", default="auto")
    parser.add_argument("--only", default="", help="a pattern for the names of the lines to run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        ours = Clothsim(options.build / "clothsim", Path(folder), options.simd)
        lines = {**garment_lines(ours), **solver_lines(ours), **peer_lines(options.build), **feature_lines(ours),
                 **program_lines(ours), **opencl_lines(ours)}
        results: dict[str, list[Result]] = {name: [] for name in lines if re.search(options.only, name)}
        print(f"SIMD {options.simd}: medians of {options.rounds} rounds\n", flush=True)
        for _ in range(options.rounds):
            for name, own in results.items():
                own.append(lines[name]())
                print(f"{name}: {own[-1].time:.2f}", file=sys.stderr, flush=True)
        report(results)
        if re.search(options.only, "memory"):
            peak = ours.peak_bytes({**brief(1024, 1), "fps": 6000})
            print(f"\nPeak memory of Hang 1024: {peak / 1024 ** 2:.0f} bytes a vertex")


if __name__ == "__main__":
    main()
