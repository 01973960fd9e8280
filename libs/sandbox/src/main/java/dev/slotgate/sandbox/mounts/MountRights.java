package dev.slotgate.sandbox.mounts;

/**
 * What a step may do beneath a mount. Two layers say it, because Landlock does not govern chmod, utime or extended
 * attributes, and a read-only mount does not stop reading.
 */
public enum MountRights {
    /** Paths resolve and stat works, but nothing opens unless a mount above has rights. */
    NONE(Mount.READ_ONLY | Mount.NO_DEVICES, 0),
    LIST(Mount.READ_ONLY | Mount.NO_DEVICES, Right.READ_DIR),
    READ(Mount.READ_ONLY | Mount.NO_DEVICES, Right.READ),
    WRITE(Mount.NO_DEVICES, Right.READ | Right.WRITE),
    /** A device is writable on a read-only mount, while the mode of the host's node is safe from uid 0. */
    DEVICE(Mount.READ_ONLY, Right.DEVICE),
    TERMINALS(0, Right.DEVICE),
    /** Modes keep an ordinary account to its own processes' entries. */
    PROCESSES(Mount.NO_DEVICES, Right.READ | Right.WRITE_FILE | Right.TRUNCATE);

    /** The kernel's MOUNT_ATTR_* flags. */
    private static final class Mount {
        static final long READ_ONLY = 1;
        static final long NO_SETUID = 2;
        static final long NO_DEVICES = 4;
    }

    /** The kernel's LANDLOCK_ACCESS_FS_* flags. Making device nodes is in no set. */
    private static final class Right {
        static final long EXECUTE = 1;
        static final long WRITE_FILE = 1 << 1;
        static final long READ_FILE = 1 << 2;
        static final long READ_DIR = 1 << 3;
        static final long REMOVE_DIR = 1 << 4;
        static final long REMOVE_FILE = 1 << 5;
        static final long MAKE_DIR = 1 << 7;
        static final long MAKE_REG = 1 << 8;
        static final long MAKE_SOCK = 1 << 9;
        static final long MAKE_FIFO = 1 << 10;
        static final long MAKE_SYM = 1 << 12;
        static final long REFER = 1 << 13;
        static final long TRUNCATE = 1 << 14;
        static final long IOCTL_DEV = 1 << 15;
        static final long RESOLVE_UNIX = 1 << 16;

        static final long READ = EXECUTE | READ_FILE | READ_DIR;
        static final long MAKE = MAKE_DIR | MAKE_REG | MAKE_SOCK | MAKE_FIFO | MAKE_SYM;
        static final long WRITE = WRITE_FILE | TRUNCATE | MAKE | REMOVE_DIR | REMOVE_FILE | REFER | RESOLVE_UNIX;
        static final long DEVICE = READ_FILE | WRITE_FILE | TRUNCATE | IOCTL_DEV;
    }

    private final long mountAttributes;
    private final long landlockRights;

    MountRights(long mountAttributes, long landlockRights) {
        this.mountAttributes = mountAttributes | Mount.NO_SETUID;
        this.landlockRights = landlockRights;
    }

    public long mountAttributes() {
        return mountAttributes;
    }

    public long landlockRights() {
        return landlockRights;
    }
}
