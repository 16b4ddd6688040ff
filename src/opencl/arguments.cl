/* What every entry point is given, and the state that it makes of that. */

#define ARGUMENTS                                                                                            \
    __global cs_record *records, __global float *batches, __global int *indices, __global float *scratch,    \
        __global cs_device_map *map, __global cs_device_change *changes, int4 given
#define IN_TICK(type, member) ((__global type *)((__global char *)map + map->member))
#define STATE state_of(records, indices, map)

CS_KERNEL cs_state state_of(__global cs_record *records, __global int *indices, __global cs_device_map *map) {
    cs_state state;
    UNROLLED for (int i = 0; i < CS_NODE_ARRAYS; i++) {
        state.nodes.arrays[i] = records + (size_t)i * map->slot_count;
    }
    state.nodes.mooring = indices + map->mooring;
    state.tick = map->tick;
    state.tick.winds = IN_TICK(cs_wind, winds);
    state.tick.obstacles = IN_TICK(cs_obstacle, obstacles);
    state.patch_count = map->patch_count;
    state.patches = IN_TICK(cs_patch, patches);
    state.blocks = indices + map->blocks;
    state.cloths = IN_TICK(cs_cloth_constants, cloths);
    state.chambers = IN_TICK(cs_chamber, chambers);
    return state;
}

CS_KERNEL cs_task task_of(const cs_state *state, int patch, int substep) {
    const cs_task task = {state, &state->patches[patch], &state->cloths[state->patches[patch].cloth], substep};
    return task;
}

CS_KERNEL cs_group group_of(cs_device_group where, __global float *batches, __global int *indices) {
    const cs_group group = {indices + where.runs, (__global const int(*)[CS_BATCH])(indices + where.slots),
                            batches + where.batches};
    return group;
}
