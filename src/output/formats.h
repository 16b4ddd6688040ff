/* The formats in which a frame is written, each in its own file behind one interface. */
#ifndef CS_OUTPUT_FORMATS_H
#define CS_OUTPUT_FORMATS_H

#include "base/buffer.h"
#include "render/renderer.h"

typedef struct {
    const cs_description *scene;
    const cs_frame *frame;
    cs_image picture; /* drawn only if some format needs it */
} cs_frame_view;

/* Appends a whole file to the buffer. */
typedef cs_status cs_encoder(const cs_frame_view *view, cs_buffer *out, cs_error *error);

cs_encoder cs_encode_obj, cs_encode_ply, cs_encode_png, cs_encode_balls;

/* The rows of metrics.csv, probes.csv and timing.csv. With no frame, the header. */
void cs_encode_metrics(const cs_frame *frame, cs_buffer *out);
void cs_encode_probes(const cs_frame *frame, cs_buffer *out);
void cs_encode_timing(const cs_frame *frame, double write_ms, double render_ms, cs_buffer *out);

#endif
