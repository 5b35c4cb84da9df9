#include "optim/nsga2.h"

#include <math.h>
#include <string.h>

/* The survivors, best first, followed by the newcomers that are to compete with them. */
typedef struct {
    const Evolution *evolution;
    size_t count;
    size_t *members;
    double *costs, *violations;
    size_t *beaten_by; /* how many of those not yet placed beat each */
    bool *beats;       /* count x count */
    double *crowding;
    Ranked *front;
    size_t *survivors;
} Pool;

static bool dominates(const Pool *pool, size_t a, size_t b) {
    size_t objectives = pool->evolution->objectives;
    if (pool->violations[a] > 0 || pool->violations[b] > 0) {
        return pool->violations[a] < pool->violations[b];
    }
    bool no_worse = true;
    bool better = false;
    for (size_t k = 0; k < objectives; k++) {
        no_worse &= pool->costs[a * objectives + k] <= pool->costs[b * objectives + k];
        better |= pool->costs[a * objectives + k] < pool->costs[b * objectives + k];
    }
    /* Of two copies only the first counts, or one setting would soon fill the population. */
    return no_worse && (better || a < b);
}

/* Sorts a front so that those with most room around them come first. */
static void order_by_crowding(const Pool *pool, size_t size) {
    size_t objectives = pool->evolution->objectives;
    Ranked *front = pool->front;
    for (size_t k = 0; k < objectives; k++) {
        for (size_t i = 0; i < size; i++) {
            front[i].key = pool->costs[front[i].index * objectives + k];
        }
        ams_sort_ranked(front, size);
        double range = front[size - 1].key - front[0].key;
        for (size_t i = 0; range > 0 && i < size; i++) {
            bool is_end = i == 0 || i == size - 1;
            pool->crowding[front[i].index] +=
                is_end ? INFINITY : (front[i + 1].key - front[i - 1].key) / range;
        }
    }
    for (size_t i = 0; i < size; i++) {
        front[i].key = -pool->crowding[front[i].index];
    }
    ams_sort_ranked(front, size);
}

static void compare_all(const Pool *pool) {
    const Evolution *evolution = pool->evolution;
    for (size_t i = 0; i < pool->count; i++) {
        pool->violations[i] = evolution->judge(evolution->data, pool->members[i],
                                               pool->costs + i * evolution->objectives);
        pool->beaten_by[i] = 0;
        pool->crowding[i] = 0;
    }
    for (size_t a = 0; a < pool->count; a++) {
        for (size_t b = 0; b < pool->count; b++) {
            pool->beats[a * pool->count + b] = dominates(pool, a, b);
            pool->beaten_by[b] += pool->beats[a * pool->count + b];
        }
    }
}

/* Peels off one front after another, until the population is full. */
static void select_survivors(Pool *pool) {
    size_t wanted = ams_min_size(pool->evolution->population, pool->count);
    compare_all(pool);
    for (size_t kept = 0; kept < wanted;) {
        size_t size = 0;
        for (size_t i = 0; i < pool->count; i++) {
            pool->front[size].index = i;
            size += pool->beaten_by[i] == 0;
        }
        order_by_crowding(pool, size);
        for (size_t i = 0; i < size && kept < wanted; i++) {
            size_t placed = pool->front[i].index;
            pool->survivors[kept++] = pool->members[placed];
            pool->beaten_by[placed] = SIZE_MAX;
            for (size_t b = 0; b < pool->count; b++) {
                pool->beaten_by[b] -= pool->beats[placed * pool->count + b];
            }
        }
    }
    memcpy(pool->members, pool->survivors, wanted * sizeof *pool->members);
    pool->count = wanted;
}

/* Lets members first .. end - 1 compete, a population's worth at a time. */
static ams_status admit(Job *job, Pool *pool, size_t first, size_t end) {
    while (first < end) {
        while (first < end && pool->count < 2 * pool->evolution->population) {
            pool->members[pool->count++] = first++;
        }
        select_survivors(pool);
        AMS_TRY(ams_job_poll(job));
    }
    return AMS_OK;
}

ams_status ams_evolve(Job *job, const Evolution *evolution, size_t members, Random *random) {
    Arena *scratch = &job->scratch;
    size_t room = 2 * evolution->population;
    Pool pool = {.evolution = evolution,
                 .members = AMS_NEW(scratch, room, size_t),
                 .costs = AMS_NEW(scratch, room * evolution->objectives, double),
                 .violations = AMS_NEW(scratch, room, double),
                 .beaten_by = AMS_NEW(scratch, room, size_t),
                 .beats = AMS_NEW(scratch, room * room, bool),
                 .crowding = AMS_NEW(scratch, room, double),
                 .front = AMS_NEW(scratch, room + 1, Ranked),
                 .survivors = AMS_NEW(scratch, room, size_t)};
    size_t *parents = AMS_NEW(scratch, room, size_t);
    AMS_TRY(ams_arena_status(scratch));
    AMS_TRY(admit(job, &pool, 0, members));
    for (size_t generation = 0; generation < evolution->generations; generation++) {
        for (size_t i = 0; i < room; i++) { /* a tournament of two: the pool is in order of merit */
            size_t contender = ams_random_below(random, pool.count);
            parents[i] =
                pool.members[ams_min_size(contender, ams_random_below(random, pool.count))];
        }
        size_t before = members;
        AMS_TRY(evolution->breed(job, evolution->data, parents, evolution->population, &members));
        AMS_TRY(admit(job, &pool, before, members));
        AMS_TRY(ams_job_progress(job, (double)(generation + 1) / (double)evolution->generations));
    }
    return AMS_OK;
}
