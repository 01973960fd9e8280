package dev.slotgate.e2e.denials;

import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Tree;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Each traced call that takes a path, under its name in {@code calls.c}. */
enum Call {
    OPEN("read", On.FILE, Effect.READS),
    OPENAT("read", On.FILE, Effect.READS),
    OPEN_FOLDER("list", On.FOLDER, Effect.READS),
    OPEN_WRITE("write", On.FILE, Effect.WRITES),
    OPEN_CREATE("create", On.NOTHING, Effect.WRITES),
    CREAT("create", On.NOTHING, Effect.WRITES),
    TRUNCATE("write", On.FILE, Effect.WRITES),
    MKNOD("create", On.NOTHING, Effect.WRITES),
    MKNODAT("create", On.NOTHING, Effect.WRITES),
    EXECVE("execute", On.PROGRAM, Effect.READS),
    EXECVEAT("execute", On.PROGRAM, Effect.READS),
    STAT("stat", On.FILE, Effect.LOOKS),
    LSTAT("stat", On.FILE, Effect.LOOKS),
    NEWFSTATAT("stat", On.FILE, Effect.LOOKS),
    STATX("stat", On.FILE, Effect.LOOKS),
    STATFS("stat", On.FILE, Effect.LOOKS),
    ACCESS("access", On.FILE, Effect.WRITES),
    FACCESSAT("access", On.FILE, Effect.WRITES),
    FACCESSAT2("access", On.FILE, Effect.WRITES),
    READLINK("readlink", On.LINK, Effect.LOOKS),
    READLINKAT("readlink", On.LINK, Effect.LOOKS),
    CHDIR("chdir", On.FOLDER, Effect.PEEKS),
    MKDIR("mkdir", On.NOTHING, Effect.WRITES),
    MKDIRAT("mkdir", On.NOTHING, Effect.WRITES),
    RMDIR("remove", On.FOLDER, Effect.WRITES),
    UNLINK("remove", On.FILE, Effect.WRITES),
    UNLINKAT("remove", On.FILE, Effect.WRITES),
    RENAME("rename", On.SOURCE, Effect.WRITES),
    RENAMEAT("rename", On.SOURCE, Effect.WRITES),
    RENAMEAT2("rename", On.SOURCE, Effect.WRITES),
    LINK("link", On.SOURCE, Effect.WRITES),
    LINKAT("link", On.SOURCE, Effect.WRITES),
    SYMLINK("symlink", On.NOTHING, Effect.WRITES),
    SYMLINKAT("symlink", On.NOTHING, Effect.WRITES),
    CHMOD("chmod", On.FILE, Effect.OWNS),
    FCHMODAT("chmod", On.FILE, Effect.OWNS),
    FCHMODAT2("chmod", On.FILE, Effect.OWNS),
    CHOWN("chown", On.FILE, Effect.OWNS),
    LCHOWN("chown", On.FILE, Effect.OWNS),
    FCHOWNAT("chown", On.FILE, Effect.OWNS),
    UTIME("utime", On.FILE, Effect.OWNS),
    UTIMES("utime", On.FILE, Effect.OWNS),
    FUTIMESAT("utime", On.FILE, Effect.OWNS),
    UTIMENSAT("utime", On.FILE, Effect.OWNS),
    SETXATTR("xattr", On.FILE, Effect.WRITES),
    LSETXATTR("xattr", On.FILE, Effect.WRITES),
    SETXATTRAT("xattr", On.FILE, Effect.WRITES),
    REMOVEXATTR("xattr", On.FILE, Effect.WRITES),
    LREMOVEXATTR("xattr", On.FILE, Effect.WRITES),
    REMOVEXATTRAT("xattr", On.FILE, Effect.WRITES),
    GETXATTR("xattr", On.FILE, Effect.PEEKS),
    LGETXATTR("xattr", On.FILE, Effect.PEEKS),
    GETXATTRAT("xattr", On.FILE, Effect.PEEKS),
    LISTXATTR("xattr", On.FILE, Effect.LOOKS),
    LLISTXATTR("xattr", On.FILE, Effect.LOOKS),
    LISTXATTRAT("xattr", On.FILE, Effect.LOOKS),
    INOTIFY_ADD_WATCH("watch", On.FILE, Effect.PEEKS),
    FANOTIFY_MARK("watch", On.FILE, Effect.PEEKS),
    FILE_GETATTR("stat", On.FILE, Effect.LOOKS),
    FILE_SETATTR("chmod", On.FILE, Effect.OWNS),
    CONNECT("connect", On.SOCKET, Effect.CONNECTS),
    SENDTO("connect", On.SOCKET, Effect.CONNECTS),
    SENDMSG("connect", On.SOCKET, Effect.CONNECTS),
    SENDMMSG("connect", On.SOCKET, Effect.CONNECTS),
    BIND("bind", On.NOTHING, Effect.WRITES);

    /** What must exist for the call to work. */
    enum On {
        NOTHING,
        FILE,
        FOLDER,
        PROGRAM,
        LINK,
        SOCKET,
        SOURCE
    }

    /** Which layers have a say, beyond the folders on the way. */
    enum Effect {
        /** None. */
        LOOKS,
        /** The target's mode. */
        PEEKS,
        /** The mode, and any grant. */
        READS,
        /** The mode, and a write grant. */
        WRITES,
        /** The target's owner, and a write grant. */
        OWNS,
        /** The mode, and from Landlock ABI 9 a write grant. */
        CONNECTS
    }

    final String operation;
    final On on;
    final Effect effect;

    Call(String operation, On on, Effect effect) {
        this.operation = operation;
        this.on = on;
        this.effect = effect;
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    Path target(Path area) {
        return area.resolve(word());
    }

    /** Makes what the call needs in the area. */
    Path furnish(Path area, Path program, Owner owner, String mode) throws IOException {
        Path target = target(area);
        return switch (on) {
            case NOTHING -> target;
            case FILE -> Tree.file(target, owner, mode, "x");
            case FOLDER -> Tree.folder(target, owner, mode);
            case PROGRAM -> Tree.set(Files.copy(program, target), owner, mode);
            case LINK -> Tree.link(target, Path.of("elsewhere"));
            case SOURCE -> Tree.file(Path.of(target + ".source"), owner, mode, "x");
            case SOCKET -> {
                try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
                    server.bind(UnixDomainSocketAddress.of(target));
                }
                yield Tree.set(target, owner, mode);
            }
        };
    }
}
