/* A team of threads that run one job together. The caller's thread is worker 0. */
#ifndef CS_BASE_POOL_H
#define CS_BASE_POOL_H

#include "base/error.h"

enum { CS_MAX_THREADS = 1024 };

typedef struct cs_pool cs_pool;
typedef void cs_job(void *context, int worker);

/* `threads` as in cs_options; no more are started than there are `tasks` to share. */
cs_status cs_pool_create(int threads, int tasks, cs_pool **out, cs_error *error);

int cs_pool_size(const cs_pool *pool);

/* Calls the job once on every worker, and returns when all have finished. */
void cs_pool_run(cs_pool *pool, cs_job *job, void *context);

/* Inside a job: waits for every worker, and makes what they wrote visible. */
void cs_pool_barrier(cs_pool *pool);

void cs_pool_destroy(cs_pool *pool);

#endif
