#include "supervise/spin.h"

#include <sched.h>
#include <stdint.h>

#include "supervise/clock.h"

enum { SPIN_MICROS = 50, LONGEST_REST = 31 };

/* A step that ends within so few stops has no use for a second processor, which the next launch has. */
enum { FIRST_REST = 32 };

/* Rests are counted in stops. Each is about twice the last, until asking pays again. */
static unsigned rest_left = FIRST_REST, last_rest;
static int64_t spin_ends;
static bool is_asking;

void spin_note_stop(void) {
    if (is_asking) last_rest = 0;
    is_asking = false;
    spin_ends = rest_left > 0 ? 0 : clock_micros() + SPIN_MICROS;
    if (rest_left > 0) rest_left--;
}

bool spin_once_more(void) {
    if (clock_micros() < spin_ends) {
        is_asking = true;
        sched_yield();
    } else if (is_asking) {
        is_asking = false;
        if (last_rest < LONGEST_REST) last_rest = 2 * last_rest + 1;
        rest_left = last_rest;
    }
    return is_asking;
}
