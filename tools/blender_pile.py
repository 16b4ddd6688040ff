"""The benchmark's Pile in Blender's cloth, for its first second. Prints ms a frame and the peak mean strain.

Run by tools/bench.py.
"""
import math
import time

import bpy
import numpy as np

COLUMNS, ROWS, FRAMES = 32, 160, 60


def main() -> None:
    scene = bpy.context.scene
    scene.render.fps = 60
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    bpy.ops.mesh.primitive_plane_add(size=10)
    bpy.context.object.modifiers.new("floor", "COLLISION")
    bpy.context.object.collision.thickness_outer = 0.001
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=COLUMNS - 1, y_subdivisions=ROWS - 1, size=1)
    strip = bpy.context.object
    strip.scale, strip.location = (0.4, 2, 1), (0, 0, 1.06)
    strip.rotation_euler = [math.radians(angle) for angle in (93, 1, 10)]
    bpy.ops.object.transform_apply()
    cloth = strip.modifiers.new("cloth", "CLOTH")
    cloth.settings.mass = 0.2 * 0.8 / (COLUMNS * ROWS)
    cloth.settings.air_damping = 0
    cloth.settings.bending_stiffness = cloth.settings.bending_damping = 0.001
    cloth.collision_settings.use_self_collision = True
    cloth.collision_settings.self_distance_min = cloth.collision_settings.distance_min = 0.001
    edges = np.array([edge.vertices[:] for edge in strip.data.edges])
    lengths, seconds = [], 0.0
    for frame in range(1, FRAMES + 2):
        start = time.perf_counter()
        scene.frame_set(frame)
        seconds += time.perf_counter() - start
        mesh = strip.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        points = np.array([vertex.co[:] for vertex in mesh.vertices])
        lengths.append(np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1))
    print("result:", 1000 * seconds / FRAMES, max(abs(now / lengths[0] - 1).mean() for now in lengths))


main()
