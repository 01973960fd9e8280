package dev.slotgate.hostfs;

import static dev.slotgate.hostfs.Linux.CALLS;
import static dev.slotgate.hostfs.SystemCallException.check;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import jnr.constants.platform.Errno;

/**
 * A file that has no name until it is whole. Until then no other process can open it, and closing it, or a crash,
 * leaves nothing behind.
 */
public final class NewFile implements AutoCloseable {
    private final Descriptor folder;
    private final Descriptor file;
    private final FileChannel content;

    private NewFile(Descriptor folder, Descriptor file, FileChannel content) {
        this.folder = folder;
        this.file = file;
        this.content = content;
    }

    public static NewFile in(Descriptor folder) throws IOException {
        Descriptor syncable = folder.reopen(Linux.O_DIRECTORY);
        Descriptor file = null;
        try {
            file = folder.unnamedFile();
            return new NewFile(syncable, file, FileChannel.open(Path.of(file.procLink()), READ, WRITE));
        } catch (IOException e) {
            syncable.close();
            if (file != null) {
                file.close();
            }
            throw e;
        }
    }

    /** Closed with this file. */
    public FileChannel content() {
        return content;
    }

    /** Sets owner, group and mode, and returns once they and the content are on disk. */
    public void seal(Ownership ownership) throws IOException {
        file.handOver(ownership);
        content.force(true);
    }

    /** Gives the file a name in its folder, in one step. False if the name is taken. */
    public boolean link(String name) throws IOException {
        byte[] self = Linux.name(file.procLink());
        if (CALLS.linkat(Linux.AT_FDCWD, self, folder.number(), Linux.name(name), Linux.AT_SYMLINK_FOLLOW) == 0) {
            return true;
        }
        Errno errno = Linux.errno();
        if (errno != Errno.EEXIST) {
            throw new SystemCallException("create", folder.path().resolve(name), errno);
        }
        return false;
    }

    /** Puts the file in the place of what has the name, in one step. False if somebody took the draft's name first. */
    public boolean replace(String name, Drafts drafts) throws IOException {
        return drafts.withName(folder, draft -> {
            if (!link(draft)) {
                return false;
            }
            int at = folder.number();
            if (CALLS.renameat2(at, Linux.name(draft), at, Linux.name(name), 0) < 0) {
                Errno errno = Linux.errno();
                CALLS.unlinkat(at, Linux.name(draft), 0);
                throw new SystemCallException("replace", folder.path().resolve(name), errno);
            }
            return true;
        });
    }

    /** Returns once the file's name is on disk. */
    public void syncFolder() throws IOException {
        check(Linux.JNR.fsync(folder.number()), "sync", folder.path());
    }

    @Override
    public void close() throws IOException {
        try (folder;
                file) {
            content.close();
        }
    }
}
