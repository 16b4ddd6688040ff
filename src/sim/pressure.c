#include "base/elementary.h"
#include "sim/world.h"

cs_status cs_pressure_check(const cs_surface *s, const cs_cloth *cloth, cs_error *error) {
    int open = 0, branching = 0;
    bool has_inside = true;
    for (int c = 3 * cloth->triangles.first; cloth->def->pressure && c < 3 * cloth->triangles.end; c++) {
        if (cs_corner_leads_ring(s->around, c)) {
            open += s->around[c] == c;
            branching += cs_ring_size(s->around, c) > 2;
            has_inside = has_inside && s->shell[c / 3] >= 0;
        }
    }
    if (open > 0) {
        return cs_refuse(error, "%s.pressure: needs a closed mesh, and this one has %d open %s%s",
                         cloth->place, open, open == 1 ? "edge" : "edges",
                         cloth->def->shape == CS_SHAPE_MESH
                             ? "; if they are seams of duplicate vertices, set mesh.weld"
                             : "");
    }
    if (branching > 0) {
        return cs_refuse(
            error, "%s.pressure: needs a closed mesh, and %d edges of this one have more than two faces",
            cloth->place, branching);
    }
    return has_inside
               ? CS_OK
               : cs_refuse(error, "%s.pressure: the mesh has only one side, and so no inside", cloth->place);
}

bool cs_pressure_add_chamber(cs_world *world, int cloth, int first_patch) {
    cs_state *state = &world->state;
    const int chamber = state->chamber_count;
    if (!cs_reserve(&world->arena, state->chambers, chamber + 1) ||
        !cs_reserve(&world->arena, world->vessels, chamber + 1)) {
        return false;
    }
    state->chambers[state->chamber_count++] =
        (cs_chamber){.first_patch = first_patch, .end_patch = state->patch_count};
    world->vessels[chamber] = (cs_vessel){.cloth = cloth};
    for (int p = first_patch; p < state->patch_count; p++) {
        state->patches[p].chamber = chamber;
    }
    return true;
}

static cs_vessel *vessel_at(const cs_world *world, int triangle) {
    const int node = world->surface.corner_nodes[3 * triangle];
    return cs_cloth_at(&world->surface, node)->def->pressure
               ? &world->vessels[cs_patch_at(world, node)->chamber]
               : NULL;
}

/* Cones stand on a node of the vessel, so the sum is as exact far from the origin as near it. */
static double volume_of(const cs_world *world, const cs_vessel *vessel, bool at_rest) {
    const cs_surface *s = &world->surface;
    cs_vec3 apex = {0, 0, 0};
    double volume = 0;
    for (int i = 0; i < vessel->triangles.count; i++) {
        const int t = vessel->triangles.items[i];
        cs_vec3 at[3];
        for (int k = 0; k < 3; k++) {
            at[k] = at_rest ? s->rest[s->corner_nodes[3 * t + k]]
                            : cs_position_of(world, s->corner_nodes[3 * t + k]);
        }
        apex = i == 0 ? at[0] : apex;
        volume += s->outward[t] * cs_cone_volume(apex, at[0], at[1], at[2]);
    }
    return volume;
}

void cs_pressure_start(cs_world *world) {
    const cs_surface *s = &world->surface;
    for (int t = 0; t < s->triangle_count; t++) {
        cs_vessel *vessel = cs_takes_part(s, t) ? vessel_at(world, t) : NULL;
        if (vessel && s->cloths[vessel->cloth].def->pressure->kind == CS_PRESSURE_VOLUME) {
            cs_append(&world->arena, vessel->triangles, t);
        }
    }
    for (int i = 0; i < world->state.chamber_count; i++) {
        world->vessels[i].rest_volume = volume_of(world, &world->vessels[i], true);
    }
}

/* The substeps keep the volume's rate as they are told, and this sets that rate from the exact volume. */
void cs_pressure_aim(cs_world *world, double seconds) {
    const double settling_seconds = 0.02;
    for (int i = 0; i < world->state.chamber_count; i++) {
        const cs_vessel *vessel = &world->vessels[i];
        const cs_pressure_def *def = world->surface.cloths[vessel->cloth].def->pressure;
        cs_chamber *chamber = &world->state.chambers[i];
        chamber->pressure = vessel->is_open ? 0 : (float)def->pascals;
        chamber->holds_volume = !vessel->is_open && def->kind == CS_PRESSURE_VOLUME;
        if (chamber->holds_volume) {
            const double lacking = def->volume * vessel->rest_volume - volume_of(world, vessel, false);
            chamber->swelling =
                (float)(lacking * (1 - cs_exp(-seconds / settling_seconds)) / world->state.tick.substeps);
        }
    }
}

void cs_pressure_open(cs_world *world, int triangle) {
    cs_surface *s = &world->surface;
    if (s->shell[triangle] >= 0) {
        s->is_opened[s->shell[triangle]] = true;
    }
    if (vessel_at(world, triangle)) {
        vessel_at(world, triangle)->is_open = true;
    }
}
