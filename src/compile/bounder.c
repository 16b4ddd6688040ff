#include "compile/bounder.h"

void cs_reset_weights(const cs_bounder *b) {
    for (int n = 0; n < b->count; n++) {
        b->weights[n] = 1;
    }
}

static void work_on_chunk(void *context, int chunk, int worker) {
    (void)worker;
    const cs_shared_range *s = context;
    const int first = s->triangles.first + chunk * CS_BOUND_CHUNK,
              end = cs_min_int(first + CS_BOUND_CHUNK, s->triangles.end);
    for (int t = first; t < end; t++) {
        if (cs_takes_part(s->bounder->surface, t)) {
            s->work(s->bounder, t, t - s->triangles.first);
        }
    }
}

void cs_share_range(cs_shared_range s) {
    cs_pool_share(s.bounder->pool,
                  (s.triangles.end - s.triangles.first + CS_BOUND_CHUNK - 1) / CS_BOUND_CHUNK, work_on_chunk,
                  &s);
}
