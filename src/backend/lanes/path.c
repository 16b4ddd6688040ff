#include "backend/lanes/path.h"

const cs_passes ON_PATH(passes) = {.add_forces = ON_PATH(add_forces),
                                   .project_sticks = ON_PATH(project_sticks),
                                   .look_ahead = ON_PATH(look_ahead),
                                   .advance = ON_PATH(advance),
                                   .settle = ON_PATH(settle),
                                   .fold = ON_PATH(fold),
                                   .read_anchors = ON_PATH(read_anchors),
                                   .aim_tethers = ON_PATH(aim_tethers),
                                   .find_overstrain = ON_PATH(find_overstrain),
                                   .sum_swelling = ON_PATH(sum_swelling),
                                   .hold_volume = ON_PATH(hold_volume),
                                   .resettle = ON_PATH(resettle),
                                   .place_bodies = ON_PATH(place_bodies),
                                   .attract = ON_PATH(attract),
                                   .measure = ON_PATH(measure),
                                   .touch = ON_PATH(touch),
                                   .linearise = ON_PATH(linearise)};
