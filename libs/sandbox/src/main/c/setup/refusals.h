/*
 * The calls that a step may never make, and that programs do not expect to fail. The filter and the tracer read this one table:
 * in a traced step such a call stops, and the tracer refuses it, so that it can be reported.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* In the order of Target.SystemCall.Reason. */
enum refusal_reason { REFUSED_SANDBOXING, REFUSED_DEBUGGING, REFUSED_SHARED_KERNEL, REFUSED_32_BIT };

/* Each gives EPERM. */
struct refusal {
    int number;
    const char *name;
    enum refusal_reason reason; /* REFUSED_DEBUGGING holds only in a traced step. */
    /* With bits, it is refused only if that argument has one of them. */
    uint8_t argument;
    uint32_t bits;
};

extern const struct refusal REFUSALS[];
extern const size_t REFUSAL_COUNT;

/* For a traced step. NULL if the call is not refused. */
const struct refusal *refusal_of(int number, const uint64_t arguments[6]);
