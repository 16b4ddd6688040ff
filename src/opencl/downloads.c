/* What comes back from a device: only what substeps write, and only when the host asks for it. */
#include "opencl/transfers.h"

#include <string.h>

static bool is_kinematic(const cs_solver *solver, int block) {
    return solver->bodies[solver->patches[solver->block_patch[block]].body].is_kinematic;
}

/* A record for each slot. A collider's nodes are the host's alone. */
static void read_records(cs_transfers *t, cs_buffer_name buffer, size_t offset, cs_record *records) {
    const cs_solver *solver = t->solver;
    const size_t block_size = CS_BATCH * sizeof(cs_record);
    for (int first = 0, end = 0; first < solver->block_count; first = ++end) {
        while (end < solver->block_count && !is_kinematic(solver, end)) {
            end++;
        }
        cs_queue_read(&t->queue, buffer, offset + (size_t)first * block_size, records + first * CS_BATCH,
                      (size_t)(end - first) * block_size);
    }
}

static void read_array(cs_transfers *t, int array) {
    read_records(t, CS_NODES_BUFFER, cs_node_offset(t, array, 0), t->solver->nodes.arrays[array]);
}

static void finish_download(cs_transfers *t) {
    cs_queue_wait(&t->queue);
    t->queue.timing->downloads++;
}

/* ---- When the host asks ---- */

/* Of a contact, substeps change only the warm start. */
static void read_motion(cs_transfers *t) {
    const cs_solver *solver = t->solver;
    read_array(t, CS_ARRAY(offset));
    read_array(t, CS_ARRAY(step));
    if (solver->contact_batch_count > 0) {
        cs_queue_read_rows(&t->queue, CS_TICK_BUFFER,
                           (size_t)t->layout.map.contacts + offsetof(cs_contact_batch, warm_start),
                           solver->contacts->warm_start, sizeof solver->contacts->warm_start,
                           sizeof *solver->contacts, solver->contact_batch_count);
    }
}

/* The rows of its batches that substeps write. The host reads the anchors for itself. */
static void read_histories(cs_transfers *t, char *joined) {
#define ROWS(kind, type, member)                                                                             \
    { kind, offsetof(type, member), sizeof((type *)NULL)->member }
    static const struct {
        cs_element_kind kind;
        size_t offset, size;
    } written[] = {ROWS(CS_MEMBRANE, cs_membrane_batch, previous),
                   ROWS(CS_VARIED_MEMBRANE, cs_varied_membrane_batch, plain.previous),
                   ROWS(CS_SPRING, cs_spring_batch, previous),
                   ROWS(CS_BENDING, cs_bending_batch, previous),
                   ROWS(CS_BENDING, cs_bending_batch, creased),
                   ROWS(CS_QUICK_BENDING, cs_bending_batch, previous),
                   ROWS(CS_QUICK_BENDING, cs_bending_batch, creased)};
    for (size_t i = 0; i < sizeof written / sizeof *written; i++) {
        const cs_device_group *where = &t->layout.map.groups[written[i].kind];
        const size_t offset = (size_t)where->batches * sizeof(float) + written[i].offset;
        cs_queue_read_rows(&t->queue, CS_BATCHES_BUFFER, offset, joined + offset, written[i].size,
                           cs_batch_size(written[i].kind), where->batch_count);
    }
}

static void read_the_rest(cs_transfers *t) {
    char *joined = cs_join_batches(&t->held.arena, t->solver, &t->layout);
    cs_queue_watch(&t->queue, &t->held.arena);
    for (int array = 0; array < CS_NODE_ARRAYS; array++) {
        if (t->is_stale[array]) {
            read_array(t, array);
        }
        t->is_stale[array] = false;
    }
    if (joined) {
        read_histories(t, joined);
    }
    cs_queue_wait(&t->queue);
    if (t->queue.status == CS_OK) {
        cs_part_batches(t->solver, joined);
        t->held.batches = (cs_bytes){joined, t->layout.batch_floats * sizeof(float)};
        for (int array = 0; array < CS_NODE_ARRAYS; array++) {
            t->held.arrays[array] = cs_is_on_device(array)
                                        ? cs_remember_bytes(&t->held.arena, cs_array_bytes(t, array))
                                        : (cs_bytes){0};
        }
    }
}

/* The notes go first, or what comes back would undo them. */
void cs_transfers_fetch(cs_mirror *mirror, bool everything) {
    cs_transfers *t = (cs_transfers *)mirror;
    cs_transfers_begin_launches(t);
    if (mirror->lacks_motion) {
        read_motion(t);
    }
    if (everything) {
        read_the_rest(t);
    }
    finish_download(t);
    mirror->lacks_motion = false;
    mirror->lacks_the_rest = !everything;
}

/* ---- After each tick ---- */

/* Besides the motion. An array that is not named here counts as written. */
static void mark_written_arrays(cs_transfers *t) {
    const cs_solver *solver = t->solver;
    for (const cs_patch *patch = solver->patches; patch < solver->patches + solver->patch_count; patch++) {
        const cs_body_constants *body = &solver->bodies[patch->body];
        const bool is_stiff = body->inner.count > 0; /* its inner steps borrow the arrays of sticks */
        const bool is_left_alone[CS_NODE_ARRAYS] = {
            [CS_ARRAY(anchor)] = true,
            [CS_ARRAY(offset)] = true,
            [CS_ARRAY(step)] = true,
            [CS_ARRAY(properties)] = true,
            [CS_ARRAY(goal)] = true,
            [CS_ARRAY(goal_step)] = true,
            [CS_ARRAY(pull)] = true,
            [CS_ARRAY(cell_weights)] = true,
            [CS_ARRAY(flow)] = !body->has[CS_FACE] && !body->is_balls,
            [CS_ARRAY(volume_gradient)] = !body->has[CS_WALL],
            [CS_ARRAY(unprojected)] = !body->has[CS_STICK] && !is_stiff,
            [CS_ARRAY(tether)] = !body->has_tethers && !is_stiff,
            [CS_ARRAY(tether_step)] = !body->has_tethers && !is_stiff,
            [CS_ARRAY(pulled)] = !patch->is_pulled,
            [CS_ARRAY(start)] = !patch->has_contacts,
            [CS_ARRAY(last_step)] = !body->has[CS_STICK] && !body->is_balls,
            [CS_ARRAY(midway)] = solver->tick.attraction == 0,
            [CS_ARRAY(attraction)] = solver->tick.attraction == 0,
            [CS_ARRAY(cell_strains)] = patch->tile.columns == 0,
            [CS_ARRAY(cell_angles)] = patch->tile.columns == 0};
        for (int array = 0; array < CS_NODE_ARRAYS && !body->is_kinematic; array++) {
            t->is_stale[array] |= cs_is_on_device(array) && !is_left_alone[array];
        }
    }
}

/* A fixed node keeps its step, so the host can follow it and aim it again without a download. Of what hands
 * have pulled it needs each tick's sum. */
static void follow_noted_nodes(cs_transfers *t) {
    const cs_nodes *nodes = &t->solver->nodes;
    int first_pulled = INT32_MAX, end_pulled = 0;
    for (int i = 0; i < t->mirror.notes.count; i++) {
        const cs_note note = t->mirror.notes.items[i];
        const cs_record step = nodes->step[note.slot];
        cs_record *offset = &nodes->offset[note.slot];
        for (int substep = 0; note.array == CS_ARRAY(step) && substep < t->solver->tick.substeps; substep++) {
            *offset = (cs_record){offset->x + step.x, offset->y + step.y, offset->z + step.z, offset->w};
        }
        if (note.array == CS_ARRAY(force)) {
            nodes->force[note.slot] = (cs_record){0, 0, 0, 0};
        } else if (note.array == CS_ARRAY(pulled)) {
            first_pulled = cs_min_int(first_pulled, note.slot);
            end_pulled = cs_max_int(end_pulled, note.slot + 1);
        }
    }
    if (end_pulled > 0) {
        cs_queue_read(&t->queue, CS_NODES_BUFFER, cs_node_offset(t, CS_ARRAY(pulled), first_pulled),
                      nodes->pulled + first_pulled, (size_t)(end_pulled - first_pulled) * sizeof(cs_record));
    }
}

static void read_tallies(cs_transfers *t) {
    const cs_device_map *map = &t->layout.map;
    const cs_solver *solver = t->solver;
    for (int first = 0; first < cs_node_tallies_length(solver); first += solver->tallies.slot_count) {
        read_records(t, CS_TICK_BUFFER, (size_t)map->node_tallies + (size_t)first * sizeof(cs_record),
                     solver->tallies.nodes + first);
    }
    cs_queue_read(&t->queue, CS_TICK_BUFFER, (size_t)map->stitch_tallies, solver->tallies.stitches,
                  (size_t)solver->stitch_count * sizeof(cs_record));
    cs_queue_read(&t->queue, CS_TICK_BUFFER, (size_t)map->contact_tallies, solver->tallies.contacts,
                  (size_t)solver->contact_batch_count * sizeof(cs_contact_tally));
}

/* Reads floats of the scratch, and leaves zeros for the next tick. */
static void take_scratch(cs_transfers *t, int first, int count, void *out) {
    const size_t offset = (size_t)first * sizeof(float), size = (size_t)count * sizeof(float);
    cs_queue_read(&t->queue, CS_SCRATCH_BUFFER, offset, out, size);
    cs_queue_clear(&t->queue, CS_SCRATCH_BUFFER, offset, size);
}

/* The host waits once for all that it needs, and not at all if that is nothing. */
void cs_transfers_end_tick(cs_transfers *t) {
    cs_solver *solver = t->solver;
    const cs_device_map *map = &t->layout.map;
    const double bytes_before = t->queue.timing->download_bytes;
    cs_arena scratch = {0};
    float *peaks =
        cs_has_nonlinear_cloth(solver) ? cs_new(&scratch, float, solver->body_count *CS_PEAKS) : NULL;
    int is_overstrained = 0;
    cs_queue_watch(&t->queue, &scratch);
    follow_noted_nodes(t);
    if (solver->tallies.nodes) {
        read_tallies(t);
    }
    take_scratch(t, map->peaks, peaks ? solver->body_count * CS_PEAKS : 0, peaks);
    take_scratch(t, map->overstrained, cs_can_tear(solver), &is_overstrained);
    if (t->queue.timing->download_bytes > bytes_before) {
        finish_download(t);
    }
    /* Each patch is given its whole body's. */
    for (cs_patch *patch = solver->patches; peaks && patch < solver->patches + solver->patch_count; patch++) {
        memcpy(patch->peaks, peaks + patch->body * CS_PEAKS, sizeof patch->peaks);
    }
    if (is_overstrained) {
        solver->patches[0].overstrained = true;
        take_scratch(t, map->stretch, map->slot_count, solver->nodes.stretch);
        finish_download(t);
    }
    cs_arena_release(&scratch);
    mark_written_arrays(t);
    t->mirror.notes.count = t->sent_notes = 0;
    t->mirror.lacks_motion = t->mirror.lacks_the_rest = true;
}
