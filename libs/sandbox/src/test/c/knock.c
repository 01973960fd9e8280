/* knock SOCKET   Connects, sends an order of no known type, and prints the answer. Exits 1 if it cannot connect. */
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int main(int argc, char **argv) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (argc != 2) return 2;
    strncpy(address.sun_path, argv[1], sizeof address.sun_path - 1);
    int line = socket(AF_UNIX, SOCK_STREAM, 0);
    if (connect(line, (struct sockaddr *)&address, sizeof address) < 0) return 1;

    char answer[256] = {0};
    send(line, answer, 5, MSG_NOSIGNAL);
    ssize_t length = read(line, answer, sizeof answer);
    return length > 0 && write(STDOUT_FILENO, answer, (size_t)length) < 0;
}
