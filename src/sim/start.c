/* Starting positions that are not the rest shape. */
#include "base/file.h"
#include "sim/surface.h"

#include <string.h>

static cs_status read_start(cs_arena *scratch, const cs_scene *scene, cs_surface *s, const cs_cloth *cloth,
                            cs_error *error) {
    const char *path = cs_path_beside(scratch, scene->path, cloth->def->start);
    if (!path) {
        return cs_out_of_memory(error);
    }
    cs_mesh mesh;
    cs_ply_extras extras = {0};
    CS_TRY(cs_path_is_a(path, "ply") ? cs_mesh_read_ply(scratch, path, &mesh, &extras, error)
                                     : cs_mesh_read_obj(scratch, path, &mesh, NULL, error));
    const int own = cloth->vertices.end - cloth->vertices.first;
    if (mesh.vertex_count != own && mesh.vertex_count != s->input_count) {
        return cs_refuse(error, "%s: has %d vertices, and the cloth has %d%s", path, mesh.vertex_count, own,
                         mesh.vertex_count > own ? "; a frame of torn or cut cloth cannot be a start" : "");
    }
    const int skipped = mesh.vertex_count == own ? 0 : cloth->vertices.first;
    for (int i = 0; i < own; i++) {
        if (!(cs_length(mesh.positions[skipped + i]) <= CS_FARTHEST_START)) {
            return cs_refuse(error, "%s: vertex %d is more than the limit of %g m from the origin", path,
                             skipped + i, CS_FARTHEST_START);
        }
        s->start[cloth->vertices.first + i] = mesh.positions[skipped + i];
        s->start_velocity[cloth->vertices.first + i] =
            extras.velocities ? extras.velocities[skipped + i] : (cs_vec3){0, 0, 0};
    }
    return CS_OK;
}

cs_status cs_surface_read_starts(cs_arena *arena, const cs_scene *scene, cs_surface *s, cs_error *error) {
    for (const cs_cloth *cloth = s->cloths; cloth < s->cloths + s->cloth_count; cloth++) {
        if (!cloth->def->start) {
            continue;
        }
        if (!s->start) {
            s->start = cs_new(arena, cs_vec3, s->input_count);
            s->start_velocity = cs_new(arena, cs_vec3, s->input_count);
            if (arena->failed) {
                return cs_out_of_memory(error);
            }
            memcpy(s->start, s->rest, (size_t)s->input_count * sizeof *s->start);
        }
        cs_arena scratch = {0};
        const cs_status status = read_start(&scratch, scene, s, cloth, error);
        cs_arena_release(&scratch);
        if (status != CS_OK) {
            cs_error_prefix(error, "%s.start", cloth->place);
            return status;
        }
    }
    return CS_OK;
}
