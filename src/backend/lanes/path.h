/* Names for one SIMD path's passes. The build sets CS_PATH and CS_LANES. */
#ifndef CS_BACKEND_LANES_PATH_H
#define CS_BACKEND_LANES_PATH_H

#include "backend/passes.h"

#define JOIN(name, path) cs_##name##_##path
#define EXPAND_AND_JOIN(name, path) JOIN(name, path)
#define ON_PATH(name) EXPAND_AND_JOIN(name, CS_PATH)

cs_pass ON_PATH(add_forces), ON_PATH(project_sticks), ON_PATH(sweep_sticks_forth), ON_PATH(sweep_sticks_back),
    ON_PATH(find_overstrain), ON_PATH(find_peaks), ON_PATH(read_anchors);
cs_pass ON_PATH(look_ahead), ON_PATH(advance), ON_PATH(sum_swelling), ON_PATH(hold_volume), ON_PATH(rebase);
cs_pass ON_PATH(settle), ON_PATH(resettle), ON_PATH(aim_tethers);
cs_pass ON_PATH(place_bodies), ON_PATH(attract), ON_PATH(measure);
cs_pass ON_PATH(solve_own_contacts);
void ON_PATH(solve_shared_contacts)(const cs_solver *solver, int substep);
void ON_PATH(apply_warm_start)(const cs_solver *solver);
unsigned ON_PATH(find_loaded)(const cs_contact_batch *batch);
cs_pass ON_PATH(find_depth), ON_PATH(unload_fixed);
cs_pass ON_PATH(advance_tile), ON_PATH(add_tile_forces), ON_PATH(prime_tile);
cs_pass ON_PATH(add_tile_bending), ON_PATH(add_membrane_forces), ON_PATH(add_air_forces);
void ON_PATH(add_bending_forces)(cs_task task, cs_element_kind kind, cs_record *sums);
double ON_PATH(tile_energy)(cs_task task), ON_PATH(tile_bending_energy)(cs_task task);
cs_pass ON_PATH(mark_offsets), ON_PATH(bank_moves), ON_PATH(follow_stick_plan);
cs_pair_pass ON_PATH(screen), ON_PATH(linearise), ON_PATH(ccd);
extern const cs_box_passes ON_PATH(box_passes);

/* Visits the first slot of each of a patch's blocks. */
#define FOR_EACH_BLOCK(slot, patch)                                                                          \
    for (int block = 0, (slot);                                                                              \
         block < (patch)->block_count && ((slot) = (patch)->blocks[block] * CS_BATCH, true); block++)

/* The same here, but on a device FOR_EACH_BLOCK visits only a work-item's own. */
#define FOR_EVERY_BLOCK(slot, solver, patch) FOR_EACH_BLOCK(slot, patch)

#endif
