#include "supervise/terminal.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

static const char MULTIPLEXER[] = "/dev/pts/ptmx";

static int master = -1;

static void set_size(uint32_t columns, uint32_t rows) {
    struct winsize size = {.ws_col = (unsigned short)columns, .ws_row = (unsigned short)rows};
    must(ioctl(master, TIOCSWINSZ, &size), "set the terminal's size", NULL);
}

static int duplicate(int descriptor) {
    return must(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "duplicate the terminal", NULL);
}

void terminal_open(const struct plan *plan, int ours[3], int theirs[3]) {
    master = must(open(MULTIPLEXER, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC), "open", MULTIPLEXER);
    int locked = 0;
    must(ioctl(master, TIOCSPTLCK, &locked), "unlock the terminal", NULL);
    /* PID 1 never closes this, so the terminal stays usable while no process of the step has it open. */
    int device = must(ioctl(master, TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC), "open the terminal", NULL);
    must(fchown(device, plan->account.uid, plan->account.gid), "give the terminal to the account", NULL);

    struct termios settings;
    must(tcgetattr(device, &settings), "read the terminal's settings", NULL);
    settings.c_iflag |= IUTF8;
    must(tcsetattr(device, TCSANOW, &settings), "set the terminal to UTF-8", NULL);
    set_size(plan->terminal.columns, plan->terminal.rows);

    for (int i = 0; i < 3; i++) theirs[i] = duplicate(device);
    ours[STDIN_FILENO] = master;
    ours[STDOUT_FILENO] = duplicate(master);
    ours[STDERR_FILENO] = -1;
}

void terminal_control(void) {
    must(ioctl(STDIN_FILENO, TIOCSCTTY, 0), "take the controlling terminal", NULL);
}

bool terminal_obey(const struct frame *order) {
    uint32_t size[2];
    if (master < 0 || order->type != ORDER_RESIZE || order->length != sizeof size) return false;
    memcpy(size, order->body, sizeof size);
    set_size(ntohl(size[0]), ntohl(size[1]));
    return true;
}
