package dev.slotgate.launcher.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.slotgate.events.BlockedAt;
import dev.slotgate.events.Denial;
import dev.slotgate.events.OutputFile;
import dev.slotgate.hostagent.Job;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.FileStatus;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The secrets of one launch. Their values leave this class only for the step's environment. */
public final class Secrets {
    public static final Secrets NONE = new Secrets(Map.of());

    private static final int MAX_BYTES = 64 * 1024;

    private final Map<String, String> byVariable;

    Secrets(Map<String, String> byVariable) {
        this.byVariable = Map.copyOf(byVariable);
    }

    /** Reads each from the owner's folder. Admission has made sure that there is an owner, and that names are plain. */
    public static Secrets of(Job job) throws RefusedException {
        Map<String, String> values = new HashMap<>();
        for (Map.Entry<String, String> wanted : job.request().getSecrets().entrySet()) {
            AbsolutePath folder = job.policy()
                    .secretsDir()
                    .resolve(requireNonNull(job.approved().getOwner()));
            values.put(wanted.getKey(), read(folder, wanted.getValue()));
        }
        return new Secrets(values);
    }

    /** Links are followed: the folder is the administrator's, and secret stores fill theirs with links. */
    static String read(AbsolutePath folder, String name) throws RefusedException {
        AbsolutePath file = folder.resolve(name);
        try {
            Optional<Descriptor> found = Descriptor.openRoot(file);
            if (found.isEmpty()) {
                throw missing(name, file, "does not exist");
            }
            try (Descriptor descriptor = found.get()) {
                FileStatus status = descriptor.status();
                if (status.type() != FileStatus.Type.FILE || status.size() > MAX_BYTES) {
                    throw missing(name, file, "is not a regular file of at most 64 KiB");
                }
                try (InputStream content = descriptor.read()) {
                    String text = UTF_8.newDecoder()
                            .decode(ByteBuffer.wrap(content.readAllBytes()))
                            .toString();
                    if (text.contains("\0")) {
                        throw missing(name, file, "holds a NUL, which no variable can");
                    }
                    // Editors and echo end a file with a line break that is no part of the secret.
                    return text.replaceFirst("\\r?\\n\\z", "");
                }
            }
        } catch (CharacterCodingException e) {
            throw missing(name, file, "is not UTF-8");
        } catch (IOException e) {
            throw missing(name, file, "cannot be read: " + e.getMessage());
        }
    }

    private static RefusedException missing(String name, AbsolutePath file, String why) {
        return Refusal.of(
                        Code.SECRET_MISSING, "the secret \"" + name + "\" " + why, "put its value, as text, in " + file)
                .at(name, file)
                .exception();
    }

    public Map<String, String> environment() {
        return byVariable;
    }

    /** A mask for one stream of output. */
    public Mask streamMask() {
        return new Mask(
                byVariable.values().stream().map(value -> value.getBytes(UTF_8)).toList());
    }

    /** A mask for a terminal's output, where a line feed may have gained a carriage return. */
    public Mask terminalMask() {
        return new Mask(byVariable.values().stream()
                .flatMap(value -> Stream.of(value, value.replace("\n", "\r\n")))
                .distinct()
                .map(value -> value.getBytes(UTF_8))
                .toList());
    }

    public String mask(String text) {
        if (byVariable.values().stream().noneMatch(text::contains)) {
            return text;
        }
        return new String(streamMask().last(text.getBytes(UTF_8)), UTF_8);
    }

    public Denial mask(Denial denial) {
        if (byVariable.isEmpty()) {
            return denial;
        }
        BlockedAt obstacle = denial.getBlockedAt();
        return Denial.newBuilder(denial)
                .setMessage(mask(denial.getMessage()))
                .setFix(mask(denial.getFix()))
                .setPath(maskIfSet(denial.getPath()))
                .setResolvedPath(maskIfSet(denial.getResolvedPath()))
                .setOtherPath(maskIfSet(denial.getOtherPath()))
                .setOtherResolvedPath(maskIfSet(denial.getOtherResolvedPath()))
                .setProgram(maskIfSet(denial.getProgram()))
                .setBlockedAt(
                        obstacle == null
                                ? null
                                : BlockedAt.newBuilder(obstacle)
                                        .setPath(mask(obstacle.getPath()))
                                        .build())
                .build();
    }

    public List<OutputFile> mask(List<OutputFile> outputs) {
        return outputs.stream()
                .map(file -> OutputFile.newBuilder(file)
                        .setText(maskIfSet(file.getText()))
                        .build())
                .toList();
    }

    private @Nullable String maskIfSet(@Nullable String text) {
        return text == null ? null : mask(text);
    }

    @Override
    public String toString() {
        return "Secrets" + byVariable.keySet();
    }
}
