/* Usage: behave SCENE   Prints what a process sees of signals, stops, threads and exec, or of the tracer's guards. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t heard;

static void hear(int signal, siginfo_t *info, void *context) {
    (void)signal, (void)context;
    heard += info->si_code == SI_QUEUE ? info->si_value.sival_int : 1;
}

static void handle(int signal, int flags) {
    sigaction(signal, &(struct sigaction){.sa_sigaction = hear, .sa_flags = SA_SIGINFO | flags}, NULL);
}

static void print(long result) {
    puts(result >= 0 ? "ok" : errno == EINTR ? "EINTR" : errno == EPERM ? "EPERM" : "other");
}

static void print_status(pid_t child, int options) {
    int status;
    waitpid(child, &status, options);
    printf("%x\n", status);
}

static void signals(void) {
    handle(SIGTRAP, 0);
    handle(SIGRTMIN, 0);
    raise(SIGTRAP);
    sigqueue(getpid(), SIGRTMIN, (union sigval){.sival_int = 40});
    printf("%d\n", heard);
    raise(SIGSEGV);
}

static void job_control(void) {
    int gate[2];
    if (pipe(gate) < 0) exit(1);
    pid_t child = fork();
    if (child == 0) {
        raise(SIGSTOP);
        puts("resumed");
        _exit(read(gate[0], &(char){0}, 1) + 2);
    }
    print_status(child, WUNTRACED);
    usleep(50000);
    puts("still stopped");
    kill(child, SIGCONT);
    int status;
    waitpid(child, &status, WCONTINUED);
    if (!WIFCONTINUED(status) || write(gate[1], "", 1) != 1) exit(1);
    print_status(child, 0);
}

static void *open_often(void *unused) {
    for (int i = 0; i < 200; i++) close(open("/dev/null", O_RDONLY));
    return unused;
}

static void threads(void) {
    pthread_t all[16];
    for (int i = 0; i < 16; i++) pthread_create(&all[i], NULL, open_often, NULL);
    for (int i = 0; i < 16; i++) pthread_join(all[i], NULL);
    puts("joined");
}

static void *become_shell(void *unused) {
    execl("/bin/sh", "sh", "-c", "echo $$; exit 5", NULL);
    return unused;
}

static void exec_from_thread(void) {
    pthread_create(&(pthread_t){0}, NULL, become_shell, NULL);
    for (;;) open_often(NULL);
}

static void with_vfork(void) {
    pid_t child = vfork();
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", "exit 4", NULL);
        _exit(1);
    }
    print_status(child, 0);
}

static void interrupted(void) {
    mkfifo("/tmp/pipe", 0600);
    handle(SIGALRM, 0);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 5000}, {0, 5000}}, NULL);
    print(open("/tmp/pipe", O_RDONLY));
    print(epoll_wait(epoll_create1(0), &(struct epoll_event){0}, 1, -1));
    handle(SIGALRM, SA_RESTART);
    if (fork() == 0) _exit(usleep(50000) + open("/tmp/pipe", O_WRONLY));
    print(open("/tmp/pipe", O_RDONLY));
}

static void ignored_signal(void) {
    if (fork() == 0) _exit(usleep(20000));
    print(epoll_wait(epoll_create1(0), &(struct epoll_event){0}, 1, 200));
}

static void debug(void) {
    if (fork() == 0) {
        print(ptrace(PTRACE_TRACEME, 0, 0, 0));
        _exit(0);
    }
    wait(NULL);
}

static long filter_all(unsigned action, unsigned flags) {
    struct sock_filter rule = BPF_STMT(BPF_RET | BPF_K, action);
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &(struct sock_fprog){1, &rule});
}

static void guards(void) {
    long child = syscall(SYS_clone, CLONE_UNTRACED | SIGCHLD, 0, 0, 0, 0);
    if (child == 0) _exit(0);
    print(child);
    print(filter_all(SECCOMP_RET_ALLOW, SECCOMP_FILTER_FLAG_NEW_LISTENER));
    print(filter_all(SECCOMP_RET_TRACE | 77, 0));
    open("/", O_RDONLY);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*play)(void);
    } SCENES[] = {
        {"signals", signals}, {"job-control", job_control}, {"threads", threads},
        {"exec-from-thread", exec_from_thread}, {"vfork", with_vfork}, {"interrupted", interrupted},
        {"ignored-signal", ignored_signal}, {"debug", debug}, {"guards", guards},
    };
    setvbuf(stdout, NULL, _IONBF, 0);
    for (size_t i = 0; argc == 2 && i < sizeof SCENES / sizeof *SCENES; i++) {
        if (strcmp(argv[1], SCENES[i].name) != 0) continue;
        SCENES[i].play();
        return 0;
    }
    return 255;
}
