package dev.slotgate.policy;

import dev.slotgate.policy.file.Problems;
import dev.slotgate.policy.file.YamlDocument;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;

/** Reads a policy file: either all of it is sound, or the exception holds every problem found. */
public final class PolicyFile {
    private static final int MAX_BYTES = 2 * 1024 * 1024;

    private PolicyFile() {}

    public static Policy read(Path file) throws PolicyException {
        return parse(file, content(file));
    }

    public static Policy parse(Path file, byte[] content) throws PolicyException {
        Problems problems = new Problems();
        return YamlDocument.parse(content, problems)
                .flatMap(document -> new PolicyReader(document, problems).read())
                .orElseThrow(() -> PolicyException.of(file, problems.all()));
    }

    public static byte[] content(Path file) throws PolicyException {
        try {
            // Opening a FIFO would block until somebody writes to it.
            if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
                throw unreadable(file, "not a regular file");
            }
            try (InputStream in = Files.newInputStream(file)) {
                byte[] content = in.readNBytes(MAX_BYTES + 1);
                if (content.length > MAX_BYTES) {
                    throw unreadable(file, "larger than 2 MiB");
                }
                return content;
            }
        } catch (NoSuchFileException e) {
            throw unreadable(file, "no such file");
        } catch (AccessDeniedException e) {
            throw unreadable(file, "permission denied");
        } catch (IOException e) {
            throw unreadable(file, "cannot be read: " + e.getMessage());
        }
    }

    private static PolicyException unreadable(Path file, String why) {
        return PolicyException.of(file, List.of(new PolicyProblem(0, why)));
    }
}
