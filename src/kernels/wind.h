/* The velocity of the air at a point. */
#ifndef CS_KERNELS_WIND_H
#define CS_KERNELS_WIND_H

#include "kernels/lane3.h"

/* A plane wave that blows across its own direction, and so neither gathers nor thins the air. */
typedef struct {
    cs_float3 waves; /* cycles a metre */
    float phase;     /* cycles */
    cs_float3 peak;  /* m/s */
} cs_gust;

/* The root mean square of lane_wave(). */
#define CS_WAVE_RMS 0.7302967

/* Two parabolas that pass for sin(2 pi cycles), with no jump in value or slope. Adding and taking away
 * 1.5 2^23 rounds a float to a whole number. */
CS_KERNEL lane lane_wave(lane cycles) {
    const lane part = cycles - ((cycles + 12582912.0f) - 12582912.0f);
    return lane_at_most(lane_at_least(16.0f * part * (0.5f - lane_abs(part)), -1.0f), 1.0f);
}

CS_KERNEL lane3 gust_velocity(cs_gust gust, lane3 point) {
    return lane3_scale(lane3_of(gust.peak), lane_wave(lane3_dot(point, lane3_of(gust.waves)) + gust.phase));
}

typedef struct {
    cs_float3 position, direction;
    float over_radius_squared, over_range;
} cs_jet;

/* 1 in the heart of a jet, and 0 outside it: (1 - (r / radius)^4)^2 (1 - (s / range)^4) at s along its axis
 * and r from it. */
CS_KERNEL lane jet_strength(cs_jet jet, lane3 point) {
    const lane3 away = lane3_sub(point, lane3_of(jet.position));
    const lane along = lane3_dot(away, lane3_of(jet.direction));
    const lane3 aside = lane3_add_scaled(away, lane3_of(jet.direction), -along);
    const lane r2 = lane_at_most(lane3_dot(aside, aside) * jet.over_radius_squared, 1.0f);
    const lane s = lane_at_most(lane_abs(along) * jet.over_range, 1.0f), core = 1.0f - r2 * r2;
    return lane_select(lane_less(along, lane_of(0.0f)), lane_of(0.0f), core * core * (1.0f - s * s * s * s));
}

#endif
