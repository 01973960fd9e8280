/* listening PROGRAM...: runs it under a seccomp listener that is never asked, as some container runtimes do. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv) {
    struct sock_fprog nothing = {1, (struct sock_filter[]){BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
    if (argc < 2 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0) return 2;
    long listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &nothing);
    /* The copy stays open across the exec. */
    if (listener < 0 || dup((int)listener) < 0) return 2;
    return execvp(argv[1], argv + 1);
}
