#include "base/pool.h"

#include "base/arena.h"
#include "base/vector.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>

/* A substep's barriers open within microseconds, so a worker first spins. It then yields, in case the
 * worker that it waits for needs its core, and at last sleeps. */
enum { SPINS = 2000, YIELDS = 1000 };

typedef struct {
    cs_pool *pool;
    int index;
    pthread_t thread;
} member;

struct cs_pool {
    alignas(64) atomic_int arrived;
    alignas(64) atomic_uint openings;
    alignas(64) atomic_int sleepers;
    int size;
    cs_job *job; /* NULL tells the workers to stop */
    void *context;
    member *members;
    pthread_mutex_t lock;
    pthread_cond_t opened;
    cs_arena arena;
};

static int available_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static void wait_for_opening(cs_pool *pool, unsigned openings) {
    for (int attempt = 0; attempt < SPINS + YIELDS; attempt++) {
        if (atomic_load_explicit(&pool->openings, memory_order_acquire) != openings) {
            return;
        }
        if (attempt >= SPINS) {
            sched_yield();
        }
    }
    pthread_mutex_lock(&pool->lock);
    atomic_fetch_add(&pool->sleepers, 1);
    while (atomic_load(&pool->openings) == openings) {
        pthread_cond_wait(&pool->opened, &pool->lock);
    }
    atomic_fetch_sub(&pool->sleepers, 1);
    pthread_mutex_unlock(&pool->lock);
}

void cs_pool_barrier(cs_pool *pool) {
    if (pool->size == 1) {
        return;
    }
    const unsigned openings = atomic_load(&pool->openings);
    if (atomic_fetch_add(&pool->arrived, 1) + 1 < pool->size) {
        wait_for_opening(pool, openings);
        return;
    }
    atomic_store_explicit(&pool->arrived, 0, memory_order_relaxed);
    /* Both sides write and then read, in sequential consistency: either a sleeper sees this opening, or
     * we see the sleeper. */
    atomic_fetch_add(&pool->openings, 1);
    if (atomic_load(&pool->sleepers) > 0) {
        pthread_mutex_lock(&pool->lock);
        pthread_cond_broadcast(&pool->opened);
        pthread_mutex_unlock(&pool->lock);
    }
}

static void *serve(void *argument) {
    const member *self = argument;
    cs_pool *pool = self->pool;
    fesetenv(FE_DFL_ENV);
    pthread_mutex_lock(&pool->lock); /* until the pool knows its size */
    pthread_mutex_unlock(&pool->lock);
    for (;;) {
        cs_pool_barrier(pool);
        if (!pool->job) {
            return NULL;
        }
        pool->job(pool->context, self->index);
        cs_pool_barrier(pool);
    }
}

/* If the system refuses a thread, the pool makes do with those that it has: results are the same. */
static void start_members(cs_pool *pool, int wanted) {
    pthread_mutex_lock(&pool->lock);
    for (pool->size = 1; pool->size < wanted; pool->size++) {
        member *added = &pool->members[pool->size];
        *added = (member){.pool = pool, .index = pool->size};
        if (pthread_create(&added->thread, NULL, serve, added) != 0) {
            break;
        }
    }
    pthread_mutex_unlock(&pool->lock);
}

cs_status cs_pool_create(int threads, int tasks, cs_pool **out, cs_error *error) {
    *out = NULL;
    if (threads < 0 || threads > CS_MAX_THREADS) {
        return cs_refuse(error, "threads: expected 0 (every core) to %d, got %d", CS_MAX_THREADS, threads);
    }
    const int wanted = cs_max_int(1, cs_min_int(threads ? threads : available_cores(), tasks));
    cs_arena arena = {0};
    cs_pool *pool = cs_new(&arena, cs_pool, 1);
    member *members = cs_new(&arena, member, wanted);
    if (arena.failed) {
        cs_arena_release(&arena);
        return cs_out_of_memory(error);
    }
    pool->arena = arena;
    pool->members = members;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->opened, NULL);
    start_members(pool, wanted);
    *out = pool;
    return CS_OK;
}

int cs_pool_size(const cs_pool *pool) {
    return pool->size;
}

void cs_pool_run(cs_pool *pool, cs_job *job, void *context) {
    pool->job = job;
    pool->context = context;
    cs_pool_barrier(pool);
    job(context, 0);
    cs_pool_barrier(pool);
}

void cs_pool_destroy(cs_pool *pool) {
    if (!pool) {
        return;
    }
    pool->job = NULL;
    cs_pool_barrier(pool);
    for (int i = 1; i < pool->size; i++) {
        pthread_join(pool->members[i].thread, NULL);
    }
    pthread_mutex_destroy(&pool->lock);
    pthread_cond_destroy(&pool->opened);
    cs_arena arena = pool->arena;
    cs_arena_release(&arena);
}
