package dev.slotgate.cli.tmux;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** tmux's paste buffers, one file each. They belong to no session, so a sandbox gets one only when it is pasted there. */
record Buffers(Path folder, OutputStream stdout) {
    private static final Set<String> OWN_COMMANDS =
            Set.of("load-buffer", "set-buffer", "show-buffer", "save-buffer", "delete-buffer", "list-buffers");
    private static final int MOST_AUTOMATIC = 50;
    private static final String AUTOMATIC = "buffer";

    static boolean handle(TmuxCall call) {
        return OWN_COMMANDS.contains(call.name());
    }

    void carryOut(TmuxCall call) throws TmuxError, IOException {
        boolean takesOperand =
                !Set.of("show-buffer", "delete-buffer", "list-buffers").contains(call.name());
        if (call.has('n') || call.has('f') || call.has('w')) {
            throw TmuxError.unsupported(call.name() + " with -f, -n or -w", "buffers are kept outside the sessions");
        }
        if (call.operands().size() != (takesOperand ? 1 : 0)) {
            throw new TmuxError(
                    "command " + call.name() + ": takes " + (takesOperand ? "one argument" : "no argument"));
        }
        String operand = takesOperand ? call.operands().get(0) : "-";
        switch (call.name()) {
            case "load-buffer" -> store(call, CallerFiles.read(operand));
            case "set-buffer" -> {
                ByteArrayOutputStream content = new ByteArrayOutputStream();
                if (call.has('a') && call.has('b') && named(call).isPresent()) {
                    content.write(read(require(call)));
                }
                content.write(operand.getBytes(UTF_8));
                store(call, content.toByteArray());
            }
            case "delete-buffer" -> delete(require(call));
            case "list-buffers" ->
                list(call.value('F').orElse("#{buffer_name}: #{buffer_size} bytes: \"#{buffer_sample}\""));
            default -> {
                if (operand.equals("-")) {
                    stdout.write(read(require(call)));
                } else {
                    CallerFiles.write(operand, read(require(call)), call.has('a'));
                }
            }
        }
    }

    /** The one that {@code -b} names, or else the newest that was given no name. */
    Optional<String> named(TmuxCall call) throws IOException {
        return call.has('b')
                ? call.value('b').filter(name -> Files.exists(file(name)))
                : automatic().stream().findFirst();
    }

    String require(TmuxCall call) throws TmuxError, IOException {
        return named(call)
                .orElseThrow(() -> new TmuxError(
                        call.value('b').map(name -> "no buffer " + name).orElse("no buffers")));
    }

    byte[] read(String name) throws IOException {
        return Files.readAllBytes(file(name));
    }

    void delete(String name) throws IOException {
        Files.deleteIfExists(file(name));
    }

    /** As in tmux, nothing makes no buffer. */
    void store(TmuxCall call, byte[] content) throws IOException {
        if (content.length == 0) {
            return;
        }
        Path draft =
                Files.write(Files.createTempFile(Files.createDirectories(folder).getParent(), "draft", null), content);
        if (call.has('b')) {
            Files.move(draft, file(call.value('b').orElseThrow()), StandardCopyOption.ATOMIC_MOVE);
            return;
        }
        List<String> earlier = automatic();
        for (int number = earlier.isEmpty() ? 0 : number(earlier.get(0)) + 1; Files.exists(draft); number++) {
            try {
                Files.createLink(file(AUTOMATIC + number), draft);
                Files.delete(draft);
            } catch (FileAlreadyExistsException anotherCallerWasFirst) {
                // The next number is tried.
            }
        }
        for (String old : earlier.stream().skip(MOST_AUTOMATIC - 1).toList()) {
            delete(old);
        }
    }

    private void list(String format) throws IOException, TmuxError {
        if (format.replaceAll("#\\{buffer_(name|size|sample)}", "").contains("#")) {
            throw TmuxError.unsupported(
                    "that format in list-buffers", "it knows buffer_name, buffer_size and buffer_sample");
        }
        for (String name : newestFirst()) {
            byte[] content = read(name);
            String sample =
                    Text.printable(Text.shorten(Text.decode(content), 200).replace("\n", "\\n"));
            String line = format.replace("#{buffer_size}", Integer.toString(content.length))
                    .replace("#{buffer_name}", name)
                    .replace("#{buffer_sample}", sample);
            stdout.write((line + "\n").getBytes(UTF_8));
        }
    }

    private List<String> automatic() throws IOException {
        return newestFirst().stream()
                .filter(name -> name.matches(AUTOMATIC + "[0-9]{1,9}"))
                .sorted(Comparator.comparingInt(Buffers::number).reversed())
                .toList();
    }

    private static int number(String automatic) {
        return Integer.parseInt(automatic.substring(AUTOMATIC.length()));
    }

    private List<String> newestFirst() throws IOException {
        try (Stream<Path> files = Files.list(Files.createDirectories(folder))) {
            return files.sorted(Comparator.comparingLong(file -> -file.toFile().lastModified()))
                    .map(file -> URLDecoder.decode(file.getFileName().toString().substring(1), UTF_8))
                    .toList();
        }
    }

    /** The first character keeps a name of dots from leading elsewhere. */
    private Path file(String name) {
        return folder.resolve("_" + URLEncoder.encode(name, UTF_8));
    }
}
