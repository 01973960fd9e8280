#include "setup/privileges.h"

#include <errno.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/securebits.h>
#include <sys/fsuid.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Emptying the inheritable set empties the ambient set too. */
static void keep_capabilities(uint32_t kept) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[2] = {{.effective = kept, .permitted = kept}};
    must(syscall(SYS_capset, &header, sets), "drop capabilities", NULL);
    must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "set no_new_privs", NULL);
}

static void empty_bounding_set(void) {
    unsigned long capability = 0;
    while (prctl(PR_CAPBSET_DROP, capability, 0, 0, 0) == 0) capability++;
    /* EINVAL marks the end of the capabilities that this kernel knows. */
    if (errno != EINVAL || capability == 0) fail("empty the capability bounding set", NULL);
}

void privileges_seal(void) {
    empty_bounding_set();
    must(prctl(PR_SET_SECUREBITS, SECBIT_NOROOT | SECBIT_NOROOT_LOCKED, 0, 0, 0), "make uid 0 ordinary", NULL);
}

void privileges_become(const struct account *account, bool as_root) {
    if (as_root) {
        /* Each call needs a capability that the change of uid takes away, so that comes last. */
        must(setgroups(account->group_count, account->groups), "set the groups", NULL);
        must(setresgid(account->gid, account->gid, account->gid), "set the gid", NULL);
        must(setresuid(account->uid, account->uid, account->uid), "set the uid", NULL);
    }
    keep_capabilities(0);
}

void privileges_save_account(const struct account *account) {
    must(setresgid((gid_t)-1, (gid_t)-1, account->gid), "save the gid", NULL);
    must(setresuid((uid_t)-1, (uid_t)-1, account->uid), "save the uid", NULL);
}

bool privileges_become_saved(const struct account *account) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    return setresgid(account->gid, account->gid, account->gid) == 0 &&
           setresuid(account->uid, account->uid, account->uid) == 0 &&
           syscall(SYS_capset, &header, (struct __user_cap_data_struct[2]){0}) == 0;
}

/* With an fsuid other than 0, the kernel sets aside the capabilities that override a file's mode. */
static void use_files_as(const struct account *account) {
    must(prctl(PR_SET_SECUREBITS, 0, 0, 0, 0), "tie capabilities to the uid", NULL);
    must(setgroups(account->group_count, account->groups), "set the groups", NULL);
    setfsgid(account->gid);
    setfsuid(account->uid);
    /* Neither reports an error. */
    errno = EPERM;
    if ((gid_t)setfsgid((gid_t)-1) != account->gid || (uid_t)setfsuid((uid_t)-1) != account->uid) {
        fail("use files as another account", NULL);
    }
}

/* As -1 in 16 bits it is no account's, and unlike a higher id it exists in a container too. */
void privileges_use_files_as_nobody(void) {
    use_files_as(&(struct account){.uid = 65535, .gid = 65535});
}

void privileges_use_files_as_root(void) {
    use_files_as(&(struct account){.uid = 0, .gid = getegid()});
}

void privileges_keep_for_supervision(const struct account *account, bool as_root, bool has_egress) {
    if (as_root) use_files_as(account);
    must(prctl(PR_SET_DUMPABLE, 0, 0, 0, 0), "make PID 1 non-dumpable", NULL);
    /* To end the step, to read its memory, and to follow a path past a folder that stopped the account. */
    uint32_t kept = 1U << CAP_KILL | 1U << CAP_SYS_PTRACE | 1U << CAP_DAC_READ_SEARCH;
    /* To listen on a destination's port. */
    keep_capabilities(has_egress ? kept | 1U << CAP_NET_BIND_SERVICE : kept);
}
