#pragma once

#include <stdbool.h>
#include <stdint.h>

struct ruleset {
    int fd;
    uint64_t handled;
};

/* Whether this kernel can keep a step from a Unix socket that it can see. Where it cannot, sockets/deputy.h does. */
bool landlock_governs_sockets(void);

/* A ruleset that denies every file right this kernel knows. Fails below ABI 2, where no file can change folder. */
struct ruleset landlock_create(void);

/* Allows those of the rights that this kernel knows and that apply to the descriptor's kind of file. */
void landlock_allow(const struct ruleset *ruleset, int beneath, bool folder, uint64_t rights, const char *path);

void landlock_enforce(const struct ruleset *ruleset);
