"""Runs the peers that are installed. Each gives its ms a frame and its peak mean strain."""
import os
import shutil
import subprocess
from pathlib import Path
from typing import Optional

from bench_scenes import FRAMES

CXX = os.environ.get("CXX", "g++")
JOLT_FLAGS = "-std=c++17 -O2 -DNDEBUG -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -mfpmath=sse -pthread".split() + [
    f"-DJPH_{name}" for name in ("SHARED_LIBRARY CROSS_PLATFORM_DETERMINISTIC OBJECT_STREAM USE_AVX2 USE_AVX "
                                 "USE_SSE4_1 USE_SSE4_2 USE_LZCNT USE_TZCNT USE_F16C").split()]


def build_jolt_driver(build: Path) -> Optional[Path]:
    prefix = Path(os.environ.get("JOLT", build / "jolt")).resolve()
    if not (prefix / "include/Jolt/Jolt.h").exists():
        print(f"Jolt is not in {prefix}, so clothsim runs alone. To get it (x86-64 with AVX2; needs g++):\n"
              f"    micromamba create -y -p {prefix} -c conda-forge jolt-physics=5.5.0\n"
              "or set JOLT to where it is installed.\n")
        return None
    driver = build / "jolt_hang"
    subprocess.run([CXX, *JOLT_FLAGS, f"-I{prefix}/include",
                    str(Path(__file__).with_name("jolt_hang.cpp")), f"-L{prefix}/lib",
                    f"-Wl,-rpath,{prefix}/lib", "-lJolt", "-o", str(driver)], check=True)
    return driver


def build_bullet_driver(build: Path) -> Optional[Path]:
    found = subprocess.run(["pkg-config", "--cflags", "--libs", "bullet"], capture_output=True, text=True)
    if found.returncode != 0:
        return None
    driver = build / "bullet_hang"
    subprocess.run([CXX, "-O2", Path(__file__).with_name("bullet_hang.cpp"), *found.stdout.split(), "-o", driver],
                   check=True)
    return driver


def time_driver(driver: str, *arguments: object) -> list[float]:
    return list(map(float, subprocess.check_output([driver, *map(str, arguments), str(FRAMES)]).split()))


def time_blender() -> list[float]:
    script = Path(__file__).with_name("blender_pile.py")
    # Debian's Blender takes its libraries from beside the first Python on PATH.
    path = os.path.dirname(shutil.which("blender") or "") + os.pathsep + os.environ["PATH"]
    printed = subprocess.check_output(["blender", "-b", "--factory-startup", "-t", "2", "-P", str(script)],
                                      text=True, env={**os.environ, "PATH": path})
    return list(map(float, printed.split("result:")[1].split()[:2]))
