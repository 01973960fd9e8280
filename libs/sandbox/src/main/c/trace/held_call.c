#include "trace/held_call.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "setup/memory.h"
#include "sockets/deputy.h"
#include "trace/file_calls.h"
#include "trace/service_folder.h"
#include "trace/set_id.h"
#include "trace/tracer.h"

/* A request here fails only if the caller has been interrupted or killed meanwhile. */
void held_call_receive(int listener) {
    struct seccomp_notif asked = {0};
    if (syscall(SYS_ioctl, listener, SECCOMP_IOCTL_NOTIF_RECV, &asked) < 0) return;
    struct held_call held = {{.thread = (pid_t)asked.pid, .number = asked.data.nr}, listener, asked.id};
    memcpy(held.made.arguments, asked.data.args, sizeof held.made.arguments);
    held_call_serve(&held);
}

static bool opens_a_memory_setting(const struct call *call, const struct made_call *made) {
    static struct evidence seen;
    if (call->detail.kind != DETAIL_OPEN_FLAGS) return false;
    bool writes = call->detail.argument == NO_ARGUMENT || (made->arguments[call->detail.argument] & O_ACCMODE);
    return writes && file_call_foresee(call, made, &seen) && memory_is_setting(seen.target.file.place.path);
}

void held_call_serve(const struct held_call *held) {
    const struct call *call = call_numbered(held->made.number);
    if (call && opens_a_memory_setting(call, &held->made)) {
        held_call_answer(held, -EACCES);
    } else if (call && service_folder_is_target(call, &held->made)) {
        held_call_answer(held, 0);
    } else if (call && set_id_is_asked(call, &held->made)) {
        held_call_answer(held, -set_id_chmod(call, &held->made));
    } else if (!deputy_take(held)) {
        held_call_proceed(held);
    }
}

static void reply(const struct held_call *held, struct seccomp_notif_resp response) {
    response.id = held->id;
    syscall(SYS_ioctl, held->listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

void held_call_answer(const struct held_call *held, int64_t result) {
    if (held->listener < 0) {
        tracer_answer(held->made, result);
    } else {
        reply(held, (struct seccomp_notif_resp){.val = result, .error = result < 0 ? (int32_t)result : 0});
    }
}

void held_call_proceed(const struct held_call *held) {
    if (held->listener < 0) {
        ptrace(PTRACE_SYSCALL, held->made.thread, 0, 0);
    } else {
        reply(held, (struct seccomp_notif_resp){.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE});
    }
}

bool held_call_still_waits(const struct held_call *held) {
    if (held->listener >= 0) return syscall(SYS_ioctl, held->listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &held->id) == 0;
    struct made_call now;
    return tracee_call(held->made.thread, &now) && now.number == held->made.number &&
           memcmp(now.arguments, held->made.arguments, sizeof now.arguments) == 0;
}
