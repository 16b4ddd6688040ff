/* A team of threads that run one job together. The caller's thread is worker 0. */
#ifndef CS_BASE_POOL_H
#define CS_BASE_POOL_H

#include "base/error.h"

enum { CS_MAX_THREADS = 1024 };

typedef struct cs_pool cs_pool;
typedef void cs_job(void *context, int worker);

/* `threads` as in cs_options; no more are started than there are `tasks` to share. */
cs_status cs_pool_create(int threads, int tasks, cs_pool **out, cs_error *error);

/* The most workers that a job may get; and inside a job, how many it has. They are fewer on a busy machine.
 */
int cs_pool_size(const cs_pool *pool);
int cs_pool_at_work(const cs_pool *pool);

/* Calls the job once on every worker, and returns when all have finished. */
void cs_pool_run(cs_pool *pool, cs_job *job, void *context);

/* Calls the job for items 0..count-1, each on whichever worker is free. With no pool, the caller does all. */
typedef void cs_item_job(void *context, int item, int worker);
void cs_pool_share(cs_pool *pool, int count, cs_item_job *job, void *context);

/* Inside a job: waits for every worker, and makes what they wrote visible. */
void cs_pool_barrier(cs_pool *pool);

void cs_pool_destroy(cs_pool *pool);

#endif
