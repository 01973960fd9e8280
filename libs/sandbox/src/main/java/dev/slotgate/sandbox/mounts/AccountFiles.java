package dev.slotgate.sandbox.mounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.hostfs.UnixAccount;
import dev.slotgate.schemas.AbsolutePath;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** A step's own /etc/passwd and /etc/group: the host's, with entries for an account that the host may not know. */
final class AccountFiles {
    private static final AbsolutePath PASSWD = AbsolutePath.of("/etc/passwd");
    private static final AbsolutePath GROUP = AbsolutePath.of("/etc/group");
    private static final int NAME = 0;
    private static final int ID = 2;

    private AccountFiles() {}

    static List<MountClaim> claims(UnixAccount account, AbsolutePath home) throws IOException {
        return List.of(file(PASSWD, users(account, home)), file(GROUP, groups(account)));
    }

    private static List<String> users(UnixAccount account, AbsolutePath home) throws IOException {
        String name = asField(account.name());
        String uid = Long.toString(account.uid());
        String gid = Long.toString(account.gid());
        List<String> lines = new ArrayList<>(hostLines(PASSWD));
        lines.removeIf(line -> has(line, NAME, name) || has(line, ID, uid));
        lines.add(0, String.join(":", name, "x", uid, gid, "", asField(home.toString()), "/bin/sh"));
        return lines;
    }

    /** A group that the host knows keeps its name. */
    private static List<String> groups(UnixAccount account) throws IOException {
        String member = asField(account.name());
        List<String> lines = new ArrayList<>(hostLines(GROUP));
        addGroup(lines, member, account.gid(), "");
        for (long gid : account.groups()) {
            addGroup(lines, "slotgate-" + gid, gid, member);
        }
        return lines;
    }

    private static void addGroup(List<String> lines, String name, long gid, String member) {
        String id = Long.toString(gid);
        if (lines.stream().noneMatch(line -> has(line, ID, id))) {
            lines.add(0, String.join(":", name, "x", id, member));
        }
    }

    private static boolean has(String line, int field, String value) {
        if (!line.contains(value)) {
            return false;
        }
        String[] fields = line.split(":", ID + 2);
        return field < fields.length && fields[field].equals(value);
    }

    /** The format has no escape for its separators. */
    private static String asField(String text) {
        return text.replace(':', '_').replace('\n', '_');
    }

    private static List<String> hostLines(AbsolutePath path) throws IOException {
        return new String(Files.readAllBytes(HostPaths.toFile(path)), UTF_8)
                .lines()
                .toList();
    }

    private static MountClaim file(AbsolutePath path, List<String> lines) {
        byte[] bytes = (String.join("\n", lines) + "\n").getBytes(UTF_8);
        return MountClaim.system(path, new MountContent.File(0644, bytes), MountRights.READ);
    }
}
