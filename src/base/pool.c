#define _GNU_SOURCE /* sched_getaffinity() */
#include "base/pool.h"

#include "base/arena.h"
#include "base/environment.h"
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
    alignas(64) atomic_int taken; /* of its lot of shared items */
    atomic_int stolen;            /* of those, by others */
    cs_pool *pool;
    int index;
    pthread_t thread;
} member;

struct cs_pool {
    alignas(64) atomic_int arrived;
    alignas(64) atomic_uint openings;
    alignas(64) atomic_int sleepers;
    atomic_int lost_microseconds; /* to other programs, since `reviewed` */
    int size, most;
    double reviewed, shrunk, patience; /* ms */
    cs_job *job;                       /* NULL tells the workers to stop */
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
            const double start = cs_milliseconds();
            sched_yield();
            const double away = cs_milliseconds() - start;
            if (away > 0.2) {
                atomic_fetch_add(&pool->lost_microseconds, (int)cs_min(1000 * away, 1e4));
            }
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
    pool->most = wanted;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->opened, NULL);
    start_members(pool, wanted);
    *out = pool;
    return CS_OK;
}

int cs_pool_size(const cs_pool *pool) {
    return pool->most;
}

int cs_pool_at_work(const cs_pool *pool) {
    return pool->size;
}

static void stop_members(cs_pool *pool) {
    pool->job = NULL;
    cs_pool_barrier(pool);
    for (int i = 1; i < pool->size; i++) {
        pthread_join(pool->members[i].thread, NULL);
    }
}

/* Where workers share cores with other programs, every barrier waits out a time slice, and a team is many
 * times slower than one thread. So it halves, and tries to grow again ever more rarely. */
static void review_size(cs_pool *pool) {
    const double shortest_period = 20, least_patience = 100, most_patience = 2000; /* ms */
    const double now = cs_milliseconds(), period = now - pool->reviewed;
    if (period < shortest_period) {
        return;
    }
    int wanted = pool->size;
    if (atomic_exchange(&pool->lost_microseconds, 0) > 300 * period) {
        const bool is_again = now - pool->shrunk < 2 * pool->patience;
        pool->patience = is_again ? cs_min(2 * pool->patience, most_patience) : least_patience;
        pool->shrunk = now;
        wanted = (pool->size + 1) / 2;
    } else if (now - pool->shrunk > pool->patience) {
        wanted = cs_min_int(2 * pool->size, pool->most);
    }
    if (wanted != pool->size) {
        stop_members(pool);
        start_members(pool, wanted);
    }
    pool->reviewed = cs_milliseconds();
}

void cs_pool_run(cs_pool *pool, cs_job *job, void *context) {
    if (pool->most > 1) {
        review_size(pool);
    }
    pool->job = job;
    pool->context = context;
    cs_pool_barrier(pool);
    job(context, 0);
    cs_pool_barrier(pool);
}

typedef struct {
    cs_pool *pool;
    cs_item_job *job;
    void *context;
    int count;
} shared_items;

/* Each worker has the same lot every time, and so finds much of it in its cache. It takes its own from the
 * front, and then helps the others from the back of theirs. */
static void take_items(void *context, int worker) {
    const shared_items *shared = context;
    const int workers = shared->pool->size;
    for (int turn = 0; turn < workers; turn++) {
        member *owner = &shared->pool->members[(worker + turn) % workers];
        const int first = (int)((int64_t)shared->count * ((worker + turn) % workers) / workers),
                  end = (int)((int64_t)shared->count * ((worker + turn) % workers + 1) / workers);
        for (int own = first;
             atomic_load(&owner->taken) < end - first && atomic_fetch_add(&owner->taken, 1) < end - first;
             own++) {
            shared->job(shared->context, turn == 0 ? own : end - 1 - atomic_fetch_add(&owner->stolen, 1),
                        worker);
        }
    }
}

void cs_pool_share(cs_pool *pool, int count, cs_item_job *job, void *context) {
    if (!pool || count <= 1) {
        for (int item = 0; item < count; item++) {
            job(context, item, 0);
        }
        return;
    }
    for (member *m = pool->members; m < pool->members + pool->most; m++) {
        atomic_store_explicit(&m->taken, 0, memory_order_relaxed);
        atomic_store_explicit(&m->stolen, 0, memory_order_relaxed);
    }
    cs_pool_run(pool, take_items, &(shared_items){pool, job, context, count});
}

void cs_pool_destroy(cs_pool *pool) {
    if (!pool) {
        return;
    }
    stop_members(pool);
    pthread_mutex_destroy(&pool->lock);
    pthread_cond_destroy(&pool->opened);
    cs_arena arena = pool->arena;
    cs_arena_release(&arena);
}
