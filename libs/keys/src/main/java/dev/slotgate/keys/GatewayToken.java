package dev.slotgate.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.Digests;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What is kept of one of the gateway's tokens: a file, under its name, with a line for its hash and one for each user.
 *
 * @param users those whom it acts for; empty for any user
 */
public record GatewayToken(String name, String sha256, List<String> users) {
    public static final String NAME_RULE =
            "1 to 64 letters, digits, dots, hyphens and underscores, starting with a letter or digit";

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");
    private static final String SUFFIX = ".token";
    private static final String HASH = "sha256 ";
    private static final String USER = "user ";
    private static final String ANY_USER = "any-user";
    private static final int SECRET_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    public static boolean isName(String name) {
        return NAME.matcher(name).matches();
    }

    /** A secret is long and random, so a plain hash keeps it. */
    public static String hashOf(String secret) {
        return Digests.sha256Hex(secret.getBytes(UTF_8));
    }

    /** Returns the secret. It never replaces a token: that is a {@code FileAlreadyExistsException}. */
    public static String create(Path folder, String name, List<String> users) throws IOException {
        byte[] random = new byte[SECRET_BYTES];
        RANDOM.nextBytes(random);
        String secret = "sgt_" + HexFormat.of().formatHex(random);
        String rights = users.isEmpty()
                ? ANY_USER + "\n"
                : users.stream().map(user -> USER + user + "\n").collect(Collectors.joining());
        Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
        Path draft = Files.createTempFile(folder, ".draft", null);
        try {
            Files.writeString(draft, HASH + hashOf(secret) + "\n" + rights, StandardOpenOption.SYNC);
            // The service may have a uid of its own.
            Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-r--r--"));
            Files.createLink(file(folder, name), draft);
        } finally {
            Files.delete(draft);
        }
        sync(folder);
        return secret;
    }

    /** False if there is no such token. */
    public static boolean revoke(Path folder, String name) throws IOException {
        boolean existed = isName(name) && Files.deleteIfExists(file(folder, name));
        if (existed) {
            sync(folder);
        }
        return existed;
    }

    /** In order. A folder that does not exist holds none. */
    public static List<String> namesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(file -> file.endsWith(SUFFIX))
                    .map(file -> file.substring(0, file.length() - SUFFIX.length()))
                    .filter(GatewayToken::isName)
                    .sorted()
                    .toList();
        } catch (NoSuchFileException none) {
            return List.of();
        }
    }

    /** A file that has lost its users is an error, and never a token for any user. */
    public static GatewayToken read(Path folder, String name) throws IOException {
        Path file = file(folder, name);
        List<String> lines = Files.readString(file)
                .replace("\uFEFF", "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
        List<String> rights = lines.stream().skip(1).toList();
        List<String> users = rights.stream()
                .filter(line -> line.startsWith(USER))
                .map(line -> line.substring(USER.length()).strip())
                .toList();
        if (rights.isEmpty()
                || !lines.get(0).matches(HASH + "[0-9a-f]{64}")
                || (users.size() < rights.size() && !rights.equals(List.of(ANY_USER)))) {
            throw new IOException(file + " is damaged: revoke the token, and add it again");
        }
        return new GatewayToken(name, lines.get(0).substring(HASH.length()), users);
    }

    public boolean isForAnyUser() {
        return users.isEmpty();
    }

    private static Path file(Path folder, String name) {
        return folder.resolve(name + SUFFIX);
    }

    private static void sync(Path folder) throws IOException {
        try (FileChannel entries = FileChannel.open(folder)) {
            entries.force(true);
        }
    }
}
