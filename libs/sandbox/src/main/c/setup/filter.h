/* Arranges a seccomp filter's rules as a search tree. */
#pragma once

#include <linux/filter.h>

/*
 * Appends a program that acts as the rules would in their order, and that allows what none of them decides. A rule is
 * a comparison with the call's number that skips the rest of the rule. The number is loaded before and after each.
 *
 * The kernel runs a new filter once for every call that it knows, so a plain list costs most of a millisecond a step.
 */
void filter_append_search(struct sock_fprog *program, const struct sock_fprog *rules);
