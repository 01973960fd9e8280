#include "supervise/terminal.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "supervise/clock.h"

/* Prompts take a key that comes within about 120 ms of a burst of text for a part of a paste. */
enum { KEY_GAP_MILLIS = 200, LOOK_MILLIS = 20, LONGEST_WAIT_MILLIS = 10000 };

/* The line editor drops what follows a line's 4,095th byte. */
enum { LONG_LINE = 4000, DELETE = 0x7f };

void terminal_resize(int master, struct window size) {
    ioctl(master, TIOCSWINSZ, &(struct winsize){.ws_col = (unsigned short)size.columns, .ws_row = (unsigned short)size.rows});
}

static bool use_utf_8(int device) {
    struct termios settings;
    if (tcgetattr(device, &settings) < 0) return false;
    settings.c_iflag |= IUTF8;
    return tcsetattr(device, TCSANOW, &settings) == 0;
}

int terminal_open(struct terminal *terminal, const struct account *account, struct window size) {
    int master = open("/dev/pts/ptmx", O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (master < 0) return -1;
    if (ioctl(master, TIOCSPTLCK, &(int){0}) < 0 ||
        (terminal->device = ioctl(master, TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC)) < 0 ||
        fchown(terminal->device, account->uid, account->gid) < 0 || !use_utf_8(terminal->device)) {
        close(master);
        return -1;
    }
    terminal_resize(master, size);
    return master;
}

void terminal_control(void) {
    must(ioctl(STDIN_FILENO, TIOCSCTTY, 0), "take the controlling terminal", NULL);
}

static bool edits_lines(int master, struct termios *settings) {
    return tcgetattr(master, settings) == 0 && (settings->c_lflag & ICANON);
}

/* A key stands alone in what the program reads, a while after it has read all that came before. */
int terminal_delay(struct terminal *terminal, int master, bool is_key) {
    struct termios settings;
    if (!(is_key || terminal->after_key) || edits_lines(master, &settings)) return 0;
    int64_t now = clock_millis();
    int unread;
    if (ioctl(terminal->device, FIONREAD, &unread) == 0 && unread > 0) terminal->busy = now;
    return now - terminal->busy >= KEY_GAP_MILLIS || now - terminal->typed >= LONGEST_WAIT_MILLIS ? 0 : LOOK_MILLIS;
}

static size_t line_after(size_t line, unsigned char byte, const struct termios *settings) {
    return byte == '\n' || (byte == '\r' && (settings->c_iflag & ICRNL)) ? 0 : line + 1;
}

/* After a character, end-of-file only passes the unfinished line on to its reader. On an empty line it would end the input. */
static ssize_t type_lines(struct terminal *terminal, int master, const unsigned char *bytes, size_t length,
                          const struct termios *settings) {
    size_t count = 0;
    bool is_long = false;
    for (size_t line = terminal->line; count < length && !is_long; count++) {
        line = line_after(line, bytes[count], settings);
        is_long = line >= LONG_LINE && bytes[count] >= ' ' && bytes[count] != DELETE;
    }
    ssize_t written = write(master, bytes, count);
    for (ssize_t i = 0; i < written; i++) terminal->line = line_after(terminal->line, bytes[i], settings);
    bool can_pass = is_long && written == (ssize_t)count && settings->c_cc[VEOF] != _POSIX_VDISABLE;
    if (can_pass && write(master, &settings->c_cc[VEOF], 1) == 1) terminal->line = 0;
    return written;
}

ssize_t terminal_type(struct terminal *terminal, int master, const unsigned char *bytes, size_t length, bool is_key) {
    struct termios settings;
    terminal->typed = terminal->busy = clock_millis();
    terminal->after_key = is_key;
    if (edits_lines(master, &settings)) return type_lines(terminal, master, bytes, length, &settings);
    terminal->line = 0;
    return write(master, bytes, length);
}
