package dev.slotgate.cli.instance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.cli.Fault;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A Unix account, by number. */
public record Caller(long uid, long gid, List<Long> groups) {

    /** The account that this process runs as. */
    public static Caller process() {
        try {
            List<String> status = Files.readAllLines(Path.of("/proc/self/status"), ISO_8859_1);
            return new Caller(
                    field(status, "Uid:").get(1), field(status, "Gid:").get(1), field(status, "Groups:"));
        } catch (IOException e) {
            throw new Fault("cannot tell who is calling", e);
        }
    }

    /** The person at the keyboard: under sudo, whoever invoked it. */
    public static Caller person() {
        Caller process = process();
        String uid = System.getenv("SUDO_UID");
        if (process.uid() != 0 || uid == null || uid.isEmpty()) {
            return process;
        }
        String gid = System.getenv().getOrDefault("SUDO_GID", uid);
        if (!uid.matches("\\d{1,10}") || !gid.matches("\\d{1,10}")) {
            throw new Fault("SUDO_UID and SUDO_GID must be numbers, not \"" + uid + "\" and \"" + gid + "\"");
        }
        return new Caller(Long.parseLong(uid), Long.parseLong(gid), groupsOf(uid));
    }

    /** Under sudo the environment's is root's, so the account's entry is asked. */
    public Path home(Map<String, String> environment) throws IOException {
        Path named = Path.of(environment.getOrDefault("HOME", "/")).toAbsolutePath();
        if (uid == process().uid()) {
            return named;
        }
        try (InputStream entry = new ProcessBuilder("getent", "passwd", Long.toString(uid))
                .start()
                .getInputStream()) {
            String[] fields = new String(entry.readAllBytes(), UTF_8).split(":", -1);
            return fields.length > 5 ? Path.of(fields[5]) : named;
        }
    }

    /** Asks {@code id}, which knows directory services too. An account with no entry has no groups. */
    private static List<Long> groupsOf(String uid) {
        try {
            Process id = new ProcessBuilder("id", "-G", uid)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            return numbers(new String(id.getInputStream().readAllBytes(), ISO_8859_1));
        } catch (IOException e) {
            throw new Fault("cannot find the groups of uid " + uid, e);
        }
    }

    private static List<Long> field(List<String> status, String name) {
        return status.stream()
                .filter(line -> line.startsWith(name))
                .flatMap(line -> numbers(line.substring(name.length())).stream())
                .toList();
    }

    static List<Long> numbers(String text) {
        return Arrays.stream(text.split("\\s+"))
                .filter(word -> !word.isEmpty())
                .map(Long::valueOf)
                .toList();
    }
}
