#include "setup/proc_file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "protocol/channel.h"

void proc_file_write(const char *path, const char *text) {
    int file = must(open(path, O_WRONLY | O_CLOEXEC), "open", path);
    must(write(file, text, strlen(text)), "write", path);
    close(file);
}

char proc_file_initial(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return 0;
    char initial;
    if (read(file, &initial, 1) != 1) initial = 0;
    close(file);
    return initial;
}
