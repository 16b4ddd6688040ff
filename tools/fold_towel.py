"""Folds a towel in a closed loop, as fold_towel.c does: each hand steers for where the far corner now lies."""
import math

import numpy as np

from clothsim import World

SIDE, FRAMES = 20, 90
CORNERS = {0: SIDE - 1, SIDE * (SIDE - 1): SIDE * SIDE - 1}  # each left one, and where it is to go


def main() -> None:
    world = World({"colliders": [{"type": "plane"}], "cloths": [{
        "grid": {"size": 0.5, "resolution": SIDE, "plane": "xz"}, "transform": {"translate": [0, 0.001, 0]}}]})
    start = world.frame().positions
    hands = {corner: hand for corner in CORNERS
             if (hand := world.grab(start[corner] + [0, 1, 0], [0, -1, 0], radius=0.01, force=5)) is not None}
    for frame in range(1, FRAMES + 1):
        now, share = world.frame().positions, (1 - math.cos(math.pi * frame / FRAMES)) / 2
        for corner, hand in hands.items():
            lift = 0.6 * share * (1 - share) + 0.01 * share
            world.move(hand, share * (now[CORNERS[corner]] - start[corner]) + [0, lift, 0])
        world.step()
    for hand in hands.values():
        world.release(hand)
    world.step(30)
    now = world.frame().positions
    gap = max(float(np.linalg.norm(now[corner] - now[goal])) for corner, goal in CORNERS.items())
    print(f"the corners are {1000 * gap:.0f} mm apart")


if __name__ == "__main__":
    main()
