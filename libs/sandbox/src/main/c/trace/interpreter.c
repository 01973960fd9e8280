#include "trace/interpreter.h"

#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "trace/barrier.h"
#include "trace/resolve.h"
#include "trace/view.h"

/* The kernel's limits: on the first line, on scripts that name scripts (and then a loader), and on program headers. */
enum { HEAD_BYTES = 256, MAX_DEPTH = 6, MAX_SEGMENTS = 65536 / sizeof(Elf64_Phdr) };

/* The step may have put a pipe or a device there by now, and base one could block or have an effect. */
static int open_regular(const char *path) {
    int handle = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (handle < 0) return -1;
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", handle);
    struct stat status;
    bool regular = fstat(handle, &status) == 0 && S_ISREG(status.st_mode);
    int file = regular ? open(link, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    close(handle);
    return file;
}

static bool script_names(const char *head, char name[PATH_MAX]) {
    const char *start = head + 2 + strspn(head + 2, " \t");
    *(char *)mempcpy(name, start, strcspn(start, " \t\n")) = '\0';
    return name[0] != '\0';
}

static bool elf_names(int file, const Elf64_Ehdr *header, char name[PATH_MAX]) {
    for (size_t i = 0; i < header->e_phnum && i < MAX_SEGMENTS; i++) {
        Elf64_Phdr segment;
        off_t offset = (off_t)(header->e_phoff + i * sizeof segment);
        if (pread(file, &segment, sizeof segment, offset) != sizeof segment) return false;
        if (segment.p_type != PT_INTERP) continue;
        size_t length = segment.p_filesz;
        if (length >= PATH_MAX || pread(file, name, length, (off_t)segment.p_offset) != (ssize_t)length) return false;
        name[length] = '\0';
        return name[0] != '\0';
    }
    return false;
}

static bool read_interpreter(const char *path, char name[PATH_MAX]) {
    int file = open_regular(path);
    if (file < 0) return false;
    union {
        char text[HEAD_BYTES + 1];
        Elf64_Ehdr elf;
    } head = {{0}};
    bool found = false;
    if (read(file, head.text, HEAD_BYTES) > 0) {
        if (memcmp(head.text, "#!", 2) == 0) found = script_names(head.text, name);
        if (memcmp(head.text, ELFMAG, SELFMAG) == 0 && head.elf.e_ident[EI_CLASS] == ELFCLASS64) {
            found = elf_names(file, &head.elf, name);
        }
    }
    close(file);
    return found;
}

static bool can_execute(const struct place *place) {
    return place->missing == 0 && place->barrier.kind == BARRIER_NONE && S_ISREG(place->inode.mode) &&
           (place->inode.mode & 0111) && view_lets_execute(place->path);
}

void interpreter_blame(pid_t thread, struct file_target *target) {
    if (!can_execute(&target->place)) return;
    struct lookup lookup = {.thread = thread, .folder = AT_FDCWD, .follow = true};
    struct file_target next = *target;
    for (int depth = 0; depth < MAX_DEPTH && read_interpreter(next.place.path, next.written); depth++) {
        resolve(&lookup, next.written, &next.place);
        barrier_check_access(&next.place, X_OK);
        if (!can_execute(&next.place)) {
            *target = next;
            return;
        }
    }
}
