package dev.slotgate.cli.tmux;

import dev.slotgate.cli.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The host's own tmux, where a step can run it. */
record HostTmux(Path program) {
    private static final List<String> FOLDERS = List.of("/usr/local/bin", "/usr/bin", "/bin");

    /** A stand-in that has been put there under that name is passed over. */
    static HostTmux find() {
        for (String folder : FOLDERS) {
            Path file = Path.of(folder, "tmux");
            try {
                if (Files.isExecutable(file) && !file.toRealPath().endsWith("slotgate")) {
                    return new HostTmux(file);
                }
            } catch (IOException e) {
                throw new Fault("cannot examine " + file, e);
            }
        }
        throw new Fault("tmux is not installed in " + String.join(", ", FOLDERS)
                + ", where a step would find it: install the host's package of tmux, version 3.2 or later");
    }

    /** With this flag tmux reads no file and reaches no server. */
    int printVersion() throws IOException, InterruptedException {
        return new ProcessBuilder(program.toString(), "-V").inheritIO().start().waitFor();
    }
}
