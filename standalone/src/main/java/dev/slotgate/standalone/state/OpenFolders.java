package dev.slotgate.standalone.state;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Creates folders with mode 0755 whatever the umask, so that a step's account can pass through them. */
final class OpenFolders {
    private OpenFolders() {}

    /** Returns whether the folder is new. Those that exist are left as they are. */
    static boolean create(Path folder) throws IOException {
        Path parent = folder.getParent();
        if (parent == null || Files.isDirectory(folder)) {
            return false;
        }
        create(parent);
        try {
            Files.createDirectory(folder);
        } catch (FileAlreadyExistsException e) {
            if (Files.isDirectory(folder)) {
                return false;
            }
            throw new IOException(folder + " is not a folder", e);
        }
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        return true;
    }
}
