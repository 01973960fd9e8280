#include "trace/service_folder.h"

#include <sys/stat.h>
#include <unistd.h>

#include "kernel.h"
#include "trace/barrier.h"
#include "trace/file_calls.h"
#include "trace/view.h"

static uid_t service = (uid_t)-1;

void service_folder_open(const struct plan *plan) {
    service = plan->service_uid;
}

bool service_folder_is_target(const struct call *call, const struct made_call *made) {
    static struct evidence seen;
    if (service == (uid_t)-1 || !call_changes_metadata(call) || !file_call_foresee(call, made, &seen)) return false;
    struct place *place = &seen.target.file.place;
    const struct node *mount = view_node(&place->inode);
    if (seen.target.file.need != NEED_OWN || place->missing > 0 || !S_ISDIR(place->inode.mode) ||
        place->inode.uid != service || place->barrier.kind == BARRIER_ON_THE_WAY || !mount ||
        (mount->attributes & K_MOUNT_ATTR_RDONLY)) {
        return false;
    }
    place->barrier.kind = BARRIER_NONE;
    barrier_check_access(place, W_OK | X_OK);
    return place->barrier.kind == BARRIER_NONE;
}
