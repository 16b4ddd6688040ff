#include "backend/lanes/path.h"

const cs_passes ON_PATH(passes) = {.on_patch = {[CS_PASS_LOOK_AHEAD] = ON_PATH(look_ahead),
                                                [CS_PASS_ADVANCE] = ON_PATH(advance),
                                                [CS_PASS_SUM_SWELLING] = ON_PATH(sum_swelling),
                                                [CS_PASS_HOLD_VOLUME] = ON_PATH(hold_volume),
                                                [CS_PASS_SETTLE] = ON_PATH(settle),
                                                [CS_PASS_RESETTLE] = ON_PATH(resettle),
                                                [CS_PASS_PLACE_BODIES] = ON_PATH(place_bodies),
                                                [CS_PASS_ATTRACT] = ON_PATH(attract),
                                                [CS_PASS_AIM_TETHERS] = ON_PATH(aim_tethers),
                                                [CS_PASS_FOLD] = ON_PATH(fold),
                                                [CS_PASS_FIND_DEPTH] = ON_PATH(find_depth),
                                                [CS_PASS_READ_ANCHORS] = ON_PATH(read_anchors),
                                                [CS_PASS_MEASURE] = ON_PATH(measure),
                                                [CS_PASS_ADD_FORCES] = ON_PATH(add_forces),
                                                [CS_PASS_PROJECT_STICKS] = ON_PATH(project_sticks),
                                                [CS_PASS_FIND_OVERSTRAIN] = ON_PATH(find_overstrain)},
                                   .touch = ON_PATH(touch),

                                   .meet_boxes = ON_PATH(meet_boxes),
                                   .screen = ON_PATH(screen),
                                   .linearise = ON_PATH(linearise),
                                   .certify = ON_PATH(certify)};
