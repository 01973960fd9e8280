#include "setup/landlock.h"

#include <errno.h>
#include <unistd.h>

#include "kernel.h"
#include "protocol/channel.h"

enum { MINIMUM_ABI = 2, QUERY_VERSION = 1, RULE_PATH_BENEATH = 1 };

enum {
    EXECUTE = 1 << 0,
    WRITE_FILE = 1 << 1,
    READ_FILE = 1 << 2,
    RIGHTS_OF_ABI_2 = (1 << 14) - 1,
    TRUNCATE = 1 << 14,
    IOCTL_DEV = 1 << 15,
    RESOLVE_UNIX = 1 << 16,
    FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | IOCTL_DEV | RESOLVE_UNIX,
};

enum { SCOPE_ABSTRACT_UNIX_SOCKET = 1 << 0, SCOPE_SIGNAL = 1 << 1 };

bool landlock_governs_sockets(void) {
    static long abi;
    if (abi == 0) abi = syscall(NR_LANDLOCK_CREATE_RULESET, NULL, 0, QUERY_VERSION);
    return abi >= 9;
}

struct ruleset landlock_create(void) {
    int abi = must(syscall(NR_LANDLOCK_CREATE_RULESET, NULL, 0, QUERY_VERSION), "query the Landlock ABI", NULL);
    if (abi < MINIMUM_ABI) {
        errno = EOPNOTSUPP;
        fail("use Landlock below ABI 2", NULL);
    }
    /* Network rights stay unhandled: a step has either a network of its own or leave to use the host's. */
    struct {
        uint64_t files, network, scopes;
    } handled = {.files = RIGHTS_OF_ABI_2};
    if (abi >= 3) handled.files |= TRUNCATE;
    if (abi >= 5) handled.files |= IOCTL_DEV;
    if (abi >= 6) handled.scopes = SCOPE_ABSTRACT_UNIX_SOCKET | SCOPE_SIGNAL;
    if (abi >= 9) handled.files |= RESOLVE_UNIX;
    int fd = must(syscall(NR_LANDLOCK_CREATE_RULESET, &handled, sizeof handled, 0), "create a Landlock ruleset", NULL);
    return (struct ruleset){fd, handled.files};
}

void landlock_allow(const struct ruleset *ruleset, int beneath, bool folder, uint64_t rights, const char *path) {
    if (rights == 0) return;
    struct __attribute__((packed)) {
        uint64_t rights;
        int32_t beneath;
    } rule = {rights & ruleset->handled, beneath};
    if (!folder) rule.rights &= FILE_RIGHTS;
    must(syscall(NR_LANDLOCK_ADD_RULE, ruleset->fd, RULE_PATH_BENEATH, &rule, 0), "add a Landlock rule for", path);
}

void landlock_enforce(const struct ruleset *ruleset) {
    must(syscall(NR_LANDLOCK_RESTRICT_SELF, ruleset->fd, 0), "enforce the Landlock ruleset", NULL);
}
