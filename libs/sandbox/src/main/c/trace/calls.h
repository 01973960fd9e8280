/* The system calls that are traced, and where each keeps its paths. Both the filter and the tracer read this table. */
#pragma once

#include "trace/evidence.h"

enum { NO_ARGUMENT = -1 };

/* Positions among the arguments. Without a folder the path starts at the working folder. */
struct path_arguments {
    int8_t folder, path;
};

/* What the call's `detail` argument holds. */
enum detail {
    DETAIL_NONE,
    DETAIL_OPEN_FLAGS,
    DETAIL_MODE,
    DETAIL_ACCESS_MODE,
    DETAIL_TIMES,
    DETAIL_TIMESPECS,
    DETAIL_XATTR_NAME,
    DETAIL_ADDRESS, /* Its length is the next argument. */
    DETAIL_MESSAGE,
};

struct call {
    int number;
    enum operation operation;
    enum need need;
    struct path_arguments target;
    struct {
        bool followed; /* Whether a link in the last place is, unless `flag` is set in `argument`. */
        int8_t argument;
        uint32_t flag;
    } link;
    struct {
        enum detail kind;
        int8_t argument;
    } detail;
    struct path_arguments new_name; /* Of OP_RENAME and OP_LINK. */
};

extern const struct call CALLS[];
extern const size_t CALL_COUNT;

/* NULL if the call is not one of the table. */
const struct call *call_numbered(int number);

/* Whether it is of the stat, access and readlink families, which TRACE_OPENS leaves out. */
bool call_only_looks(const struct call *call);

bool call_is_on_socket(const struct call *call);

/* Whether it sets an owner, a mode, times or an extended attribute. */
bool call_changes_metadata(const struct call *call);

/* Whether the call starts a process or a thread. None of those is in the table. */
bool call_forks(int number);
