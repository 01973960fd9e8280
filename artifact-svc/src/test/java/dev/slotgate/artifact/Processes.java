package dev.slotgate.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs what a test's own process cannot do: shell commands, and scenes with other privileges or mounts. */
final class Processes {
    /** Part of a test, for a JVM of its own. It needs a constructor without parameters. */
    interface Program {
        void play(Path root) throws Exception;
    }

    private Processes() {}

    static void sh(Path folder, String script) throws Exception {
        succeed(new ProcessBuilder("sh", "-ec", script).directory(folder.toFile()));
    }

    /** Skips the test if {@code wrapper} cannot run a command here. */
    static void play(List<String> wrapper, Class<? extends Program> program, Path root) throws Exception {
        assumeTrue(works(wrapper), () -> "cannot run " + String.join(" ", wrapper));
        List<String> command = new ArrayList<>(wrapper);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(Processes.class.getName(), program.getName(), root.toString()));
        succeed(new ProcessBuilder(command));
    }

    private static boolean works(List<String> wrapper) throws InterruptedException {
        List<String> command = new ArrayList<>(wrapper);
        command.add("true");
        try {
            return new ProcessBuilder(command).start().waitFor() == 0;
        } catch (IOException absent) {
            return false;
        }
    }

    private static void succeed(ProcessBuilder command) throws Exception {
        Process process = command.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    public static void main(String[] args) throws Exception {
        Class.forName(args[0])
                .asSubclass(Program.class)
                .getDeclaredConstructor()
                .newInstance()
                .play(Path.of(args[1]));
    }
}
