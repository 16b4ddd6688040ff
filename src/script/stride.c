#include "script/stride.h"

/* Strides share a frame's ticks as evenly as whole numbers allow. */
cs_stride cs_stride_from(const cs_model *model, const cs_clock *clock, int tick) {
    const double a_second = 240;
    const int64_t count = (int64_t)cs_clamp(ceil(a_second / model->def->fps - 1e-9), 1, clock->ticks),
                  index = tick * count / clock->ticks;
    cs_stride stride = {.start = cs_tick_start(model, clock, tick),
                        .end_tick = (int)(((index + 1) * clock->ticks + count - 1) / count)};
    stride.end = cs_tick_start(model, clock, stride.end_tick);
    for (; tick < stride.end_tick; tick++) {
        stride.substeps += cs_substeps_in_tick(clock, tick);
    }
    return stride;
}
