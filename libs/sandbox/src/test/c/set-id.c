/* Tries every way to make a set-id file in the working folder, and prints each way's errno. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MODE = 06755, NR_OPENAT2 = 437, NR_FCHMODAT2 = 452 };

static void say(const char *way, long result) {
    printf("%s %d\n", way, result < 0 ? errno : 0);
}

static int make(const char *name) {
    return open(name, O_CREAT | O_WRONLY, 0600);
}

int main(void) {
    say("openat", openat(AT_FDCWD, "openat", O_CREAT | O_WRONLY, MODE));
    say("tmpfile", open(".", O_TMPFILE | O_WRONLY, MODE));
    say("creat", creat("creat", MODE));
    say("mknod", mknod("mknod", S_IFREG | MODE, 0));
    say("openat2", syscall(NR_OPENAT2, AT_FDCWD, "openat2", (uint64_t[3]){O_CREAT | O_WRONLY, MODE}, 24));
    say("fchmod", fchmod(make("fchmod"), MODE));
    make("chmod");
    say("chmod", chmod("chmod", MODE));
    make("nofollow");
    say("nofollow", fchmodat(AT_FDCWD, "nofollow", MODE, AT_SYMLINK_NOFOLLOW));
    say("fchmodat2", syscall(NR_FCHMODAT2, make("fchmodat2"), "", MODE, AT_EMPTY_PATH));
    say("stray-mode", syscall(SYS_openat, AT_FDCWD, "chmod", O_RDONLY, MODE));
}
