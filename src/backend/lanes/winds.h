/* Feeds points and the tick's winds to the wind kernels. */
#ifndef CS_BACKEND_LANES_WINDS_H
#define CS_BACKEND_LANES_WINDS_H

#include "backend/lanes/access.h"

CS_KERNEL lane3 wind_at(const cs_tick *tick, lane3 point) {
    lane3 sum = lane3_zero();
    for (CS_GLOBAL const cs_wind *wind = tick->winds; wind < tick->winds + tick->wind_count; wind++) {
        const lane strength = wind->is_jet ? jet_strength(wind->jet, point) : lane_of(1.0f);
        lane3 velocity = lane3_of(wind->velocity);
        for (int i = 0; i < wind->gust_count; i++) {
            velocity = lane3_add(velocity, gust_velocity(wind->gusts[i], point));
        }
        sum = lane3_add_scaled(sum, velocity, strength);
    }
    return sum;
}

#endif
