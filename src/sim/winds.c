#include "base/elementary.h"
#include "base/random.h"
#include "sim/world.h"

static cs_vec3 random_direction(cs_random *random) {
    const double z = 2 * cs_random_fraction(random) - 1, degrees = 360 * cs_random_fraction(random),
                 r = sqrt(1 - z * z);
    return (cs_vec3){r * cs_cos_degrees(degrees), r * cs_sin_degrees(degrees), z};
}

/* Each wavelength is 2^(-1/3) of the last, and by Kolmogorov's law the speeds go as their cube roots. Every
 * three blow along axes square to each other, so that gusts favour no direction, whatever the seed. */
static void draw_eddies(cs_eddies *out, double largest, cs_random random) {
    double energy = 0;
    cs_vec3 axes[3] = {{0, 0, 0}};
    for (int i = 0; i < CS_MAX_GUSTS; i++) {
        if (i % 3 == 0) {
            axes[0] = random_direction(&random);
            axes[1] = cs_normalize(cs_cross(axes[0], random_direction(&random)));
            axes[2] = cs_cross(axes[0], axes[1]);
        }
        const double shrunk = cs_pow(0.5, i / 3.0), speed = cs_pow(0.5, i / 9.0);
        const cs_vec3 across = cs_normalize(cs_cross(axes[i % 3], random_direction(&random)));
        out->eddies[i] = (cs_eddy){.waves = cs_scale(across, 1 / (largest * shrunk)),
                                   .peak = cs_scale(axes[i % 3], speed)};
        out->eddies[i].drift = 0.15 + 0.25 * cs_random_fraction(&random);
        out->eddies[i].phase = cs_random_fraction(&random);
        energy += speed * speed;
    }
    for (int i = 0; i < CS_MAX_GUSTS; i++) {
        out->eddies[i].peak = cs_scale(out->eddies[i].peak, 1 / (CS_WAVE_RMS * sqrt(energy)));
    }
}

bool cs_winds_start(cs_world *world) {
    const int count = world->def->wind.count;
    world->eddies = cs_new(&world->arena, cs_eddies, count);
    world->state.tick.winds = cs_new(&world->arena, cs_wind, count);
    world->state.tick.wind_count = count;
    for (int i = 0; world->eddies && i < count; i++) {
        draw_eddies(&world->eddies[i], world->def->wind.items[i].gust_size,
                    cs_random_start(world->def->seed, 2 * i));
    }
    return !world->arena.failed;
}

/* Phases are summed tick by tick, so a wind that changes its speed does not make its gusts jump. */
static cs_gust carry(cs_eddy eddy, double *phase, cs_vec3 velocity, double strength, double seconds) {
    const double passed =
        (cs_dot(eddy.waves, velocity) + eddy.drift * cs_length(eddy.waves) * cs_length(velocity)) * seconds;
    const double midway = *phase - passed / 2;
    *phase -= passed + floor(*phase - passed);
    return (cs_gust){cs_float3_of(eddy.waves), (float)(midway - floor(midway)),
                     cs_float3_of(cs_scale(eddy.peak, strength))};
}

/* A flag that lies exactly along a perfectly even wind would stay flat, as a pencil could stand on its point.
 * No real wind is that even: this one sways a little across its own way. */
static cs_eddy ripple_of(cs_vec3 velocity) {
    const double wavelength = 0.7;
    const cs_vec3 along = cs_normalize(velocity), aside = cs_perpendicular(along);
    return (cs_eddy){.waves = cs_scale(along, 1 / wavelength),
                     .peak = cs_add(cs_scale(aside, 0.8), cs_scale(cs_cross(along, aside), 0.6))};
}

void cs_winds_blow(cs_world *world, double seconds) {
    const double ripple = 0.01; /* of the speed */
    for (int i = 0; i < world->def->wind.count; i++) {
        const cs_wind_def *def = &world->def->wind.items[i];
        cs_eddies *state = &world->eddies[i];
        cs_wind *wind = &world->state.tick.winds[i];
        const cs_vec3 velocity = cs_wind_velocity(def);
        const double speed = cs_length(velocity);
        *wind = (cs_wind){.velocity = cs_float3_of(velocity), .is_jet = def->type == CS_WIND_FAN};
        if (wind->is_jet) {
            wind->jet = (cs_jet){cs_float3_of(def->position), cs_float3_of(cs_normalize(def->direction)),
                                 (float)(1 / (def->radius * def->radius)), (float)(1 / def->range)};
        }
        for (cs_eddy *eddy = state->eddies; def->turbulence > 0 && eddy < state->eddies + CS_MAX_GUSTS;
             eddy++) {
            wind->gusts[wind->gust_count++] =
                carry(*eddy, &eddy->phase, velocity, def->turbulence * speed, seconds);
        }
        if (def->turbulence == 0 && speed > 0) {
            wind->gusts[wind->gust_count++] =
                carry(ripple_of(velocity), &state->ripple_phase, velocity, ripple * speed, seconds);
        }
    }
}

double cs_winds_top_speed(const cs_description *scene) {
    double speed = 0;
    for (int i = 0; i < scene->wind.count; i++) {
        speed += cs_length(cs_wind_velocity(&scene->wind.items[i])) * (1 + scene->wind.items[i].turbulence);
    }
    return speed;
}
