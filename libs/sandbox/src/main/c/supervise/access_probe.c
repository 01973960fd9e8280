#include "supervise/access_probe.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

static int try_open(const char *path, int mode) {
    /* A socket, or a pipe that nobody reads, gives ENXIO only once every check has passed. */
    return open(path, mode | O_NONBLOCK | O_NOCTTY) >= 0 || errno == ENXIO ? 0 : errno;
}

static int try_create_in(const char *folder) {
    if (open(folder, O_TMPFILE | O_WRONLY | O_EXCL, 0600) >= 0) return 0;
    if (errno != EOPNOTSUPP) return errno;
    /* This asks the mode and the mount, and only the mounts that Landlock lets a step write are writable. */
    return access(folder, W_OK | X_OK) == 0 ? 0 : errno;
}

/* The folder in which opening a missing path would create a file: for a dangling link, that of its target. */
static void find_folder(const char *path, char folder[2 * PATH_MAX]) {
    snprintf(folder, PATH_MAX, "%s", path);
    char text[PATH_MAX];
    ssize_t length;
    for (int links = 0; links < MAX_LINKS && (length = readlink(folder, text, sizeof text - 1)) > 0; links++) {
        char *into = text[0] == '/' ? folder : strrchr(folder, '/') + 1;
        *(char *)mempcpy(into, text, (size_t)length) = '\0';
    }
    strrchr(folder, '/')[1] = '\0';
}

void access_probe_run(const struct access_probe *probe, int gate) {
    char folder[2 * PATH_MAX] = "";
    struct stat status;
    if (probe->kind == PROBE_WRITE) {
        if (stat(probe->path, &status) == 0) {
            /* The dot makes the kernel pass through the folder, as it would on the way to a new file. */
            if (S_ISDIR(status.st_mode)) snprintf(folder, sizeof folder, "%s/.", probe->path);
        } else if (errno == ENOENT) {
            find_folder(probe->path, folder);
        }
    }
    close(gate);
    if (folder[0]) _exit(try_create_in(folder));
    _exit(try_open(probe->path, probe->kind == PROBE_WRITE ? O_WRONLY : O_RDONLY));
}
