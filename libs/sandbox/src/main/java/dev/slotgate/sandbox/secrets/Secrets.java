package dev.slotgate.sandbox.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.slotgate.events.Approved;
import dev.slotgate.events.BlockedAt;
import dev.slotgate.events.Denial;
import dev.slotgate.events.OutputFile;
import dev.slotgate.events.Request;
import dev.slotgate.hostfs.Descriptor;
import dev.slotgate.hostfs.FileStatus;
import dev.slotgate.policy.Policy;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Mask;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The secrets of one launch. Their values leave this class only for the step's environment, or if they are bound, for egress-svc. */
public final class Secrets {
    public static final Secrets NONE = new Secrets(Map.of());

    private static final int MAX_BYTES = 64 * 1024;

    /** Masking takes some ten times a value's size, and one request can name a file thousands of times. */
    private static final int MAX_BYTES_IN_ALL = 256 * 1024;

    /** A shorter name says little of a secret, and may well be in other paths. */
    private static final int SHORTEST_TELLING_NAME = 8;

    private final Map<String, String> byVariable;
    private final List<Bound> bound;
    private final List<String> pathSpellings;

    /** A secret that stays out of the step, whose variable holds the placeholder. */
    public record Bound(String variable, String name, String placeholder, String value) {
        @Override
        public String toString() {
            return variable;
        }
    }

    Secrets(Map<String, String> byVariable) {
        this(byVariable, List.of());
    }

    private Secrets(Map<String, String> byVariable, List<Bound> bound) {
        this.bound = bound;
        this.byVariable = Map.copyOf(byVariable);
        this.pathSpellings = byVariable.values().stream()
                .flatMap(Secrets::spellingsInPaths)
                .distinct()
                .toList();
    }

    /** Resolving a path drops doubled slashes, an obstacle or a fix names only its first folders, and a fix quotes it. A host's name is in lower case. */
    private static Stream<String> spellingsInPaths(String value) {
        Stream<String> names = Arrays.stream(value.split("/")).filter(name -> name.length() >= SHORTEST_TELLING_NAME);
        return Stream.concat(Stream.of(value, value.replaceAll("/+", "/"), value.toLowerCase(Locale.ROOT)), names)
                .flatMap(spelling -> Stream.of(spelling, spelling.replace("'", "'\\''")));
    }

    /** Reads each from the owner's folder. Admission has made sure that there is an owner, and that names are plain. */
    public static Secrets of(Request request, Approved approved, Policy policy, Map<String, String> boundVariables)
            throws RefusedException {
        Map<String, String> names = new TreeMap<>(request.getSecrets());
        Map<String, String> values = new HashMap<>(boundVariables);
        if (!names.isEmpty()) {
            values.putAll(readAll(policy.secretsDir().resolve(requireNonNull(approved.getOwner())), names).byVariable);
        }
        boundVariables.keySet().forEach(variable -> names.put(variable, variable));
        List<Bound> bound = new ArrayList<>();
        for (Map.Entry<String, String> secret : names.entrySet()) {
            if (!policy.egress().destinationsOf(secret.getValue()).isEmpty()) {
                bound.add(bind(secret.getKey(), secret.getValue(), requireNonNull(values.get(secret.getKey()))));
            }
        }
        return new Secrets(values, List.copyOf(bound));
    }

    private static Bound bind(String variable, String name, String written) throws RefusedException {
        // HTTP drops the blanks around a header's value too.
        String value = written.replaceFirst("^\\uFEFF", "").strip();
        if (value.isEmpty() || value.chars().anyMatch(Character::isISOControl)) {
            throw Refusal.of(
                            Code.SECRET_MISSING,
                            "the secret \"" + name
                                    + "\" is empty, or has a line break or a control character, so no header can carry it",
                            "give it a value of one line")
                    .exception();
        }
        return new Bound(
                variable, name, "slotgate-" + UUID.randomUUID().toString().replace("-", ""), value);
    }

    static Secrets readAll(AbsolutePath folder, Map<String, String> namesByVariable) throws RefusedException {
        Map<String, String> values = new HashMap<>();
        int bytes = 0;
        for (Map.Entry<String, String> wanted : namesByVariable.entrySet()) {
            String value = read(folder, wanted.getValue());
            bytes += value.getBytes(UTF_8).length;
            if (bytes > MAX_BYTES_IN_ALL) {
                throw Refusal.of(
                                Code.TOO_LARGE,
                                "the launch's secrets come to more than 256 KiB",
                                "name fewer secrets, or smaller ones")
                        .exception();
            }
            values.put(wanted.getKey(), value);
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
        Map<String, String> environment = new HashMap<>(byVariable);
        bound.forEach(secret -> environment.put(secret.variable(), secret.placeholder()));
        return environment;
    }

    public List<Bound> bound() {
        return bound;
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

    /** Masks a recorded path, or a sentence that names one. */
    public String mask(String path) {
        return mask(path, pathSpellings);
    }

    private static String mask(String text, Collection<String> values) {
        List<byte[]> present = values.stream()
                .filter(text::contains)
                .map(value -> value.getBytes(UTF_8))
                .toList();
        return present.isEmpty() ? text : new String(new Mask(present).last(text.getBytes(UTF_8)), UTF_8);
    }

    public Denial mask(Denial denial) {
        if (byVariable.isEmpty()) {
            return denial;
        }
        BlockedAt obstacle = denial.getBlockedAt();
        String destination = maskIfSet(denial.getDestination());
        return Denial.newBuilder(denial)
                .setMessage(mask(denial.getMessage()))
                .setFix(mask(denial.getFix()))
                .setPath(maskIfSet(denial.getPath()))
                .setResolvedPath(maskIfSet(denial.getResolvedPath()))
                .setOtherPath(maskIfSet(denial.getOtherPath()))
                .setOtherResolvedPath(maskIfSet(denial.getOtherResolvedPath()))
                .setDestination(destination)
                .setRemedy(
                        isUnmasked(denial.getFix())
                                        && isUnmasked(denial.getResolvedPath())
                                        && isUnmasked(denial.getDestination())
                                ? denial.getRemedy()
                                : null)
                .setProgram(maskIfSet(denial.getProgram()))
                .setBlockedAt(
                        obstacle == null
                                ? null
                                : BlockedAt.newBuilder(obstacle)
                                        .setPath(mask(obstacle.getPath()))
                                        .build())
                .build();
    }

    private boolean isUnmasked(@Nullable String text) {
        return Objects.equals(maskIfSet(text), text);
    }

    public List<OutputFile> mask(List<OutputFile> outputs) {
        return outputs.stream()
                .map(file -> OutputFile.newBuilder(file)
                        .setText(file.getText() == null ? null : mask(file.getText(), byVariable.values()))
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
