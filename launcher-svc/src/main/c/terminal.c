#include "terminal.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

static const char MULTIPLEXER[] = "/dev/pts/ptmx";

static int master = -1;

/* A ring. */
static struct {
    unsigned char bytes[TERMINAL_BACKLOG];
    size_t start, length;
    uint32_t unreported;
} input;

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
    if (master < 0) return false;
    if (order->type == ORDER_RESIZE && order->length == sizeof size) {
        memcpy(size, order->body, sizeof size);
        set_size(ntohl(size[0]), ntohl(size[1]));
        return true;
    }
    if (order->type != ORDER_INPUT || order->length > TERMINAL_BACKLOG - input.length) return false;
    for (uint32_t i = 0; i < order->length; i++) {
        input.bytes[(input.start + input.length++) % TERMINAL_BACKLOG] = order->body[i];
    }
    return true;
}

bool terminal_has_input(void) {
    return input.length > 0;
}

void terminal_feed(void) {
    size_t until_wrap = TERMINAL_BACKLOG - input.start;
    size_t length = input.length < until_wrap ? input.length : until_wrap;
    ssize_t count = write(master, input.bytes + input.start, length);
    if (count < 0 && errno == EAGAIN) return;
    /* A terminal that the step has broken loses its input, as it would if the step flushed it. */
    size_t taken = count < 0 ? length : (size_t)count;
    input.start = (input.start + taken) % TERMINAL_BACKLOG;
    input.length -= taken;
    input.unreported += (uint32_t)taken;
}

bool terminal_owes_report(void) {
    return input.unreported > 0;
}

void terminal_report(void) {
    uint32_t count = htonl(input.unreported);
    input.unreported = 0;
    channel_send(REPORT_TYPED, &count, sizeof count);
}
