package dev.slotgate.e2e.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A program to run. Its environment is fixed, so nothing of the developer's shell reaches the product. */
public final class Command {
    private final ProcessBuilder process = new ProcessBuilder();
    private String stdin = "";

    private Command() {
        String jdk = System.getProperty("java.home");
        process.environment().clear();
        process.environment()
                .putAll(Map.of("JAVA_HOME", jdk, "PATH", jdk + "/bin:/usr/bin:/bin:/usr/sbin", "LANG", "C.UTF-8"));
    }

    public static Command of(Object... words) {
        return new Command().arguments(words);
    }

    public Command arguments(Object... words) {
        process.command().addAll(strings(words));
        return this;
    }

    /** Puts a wrapper, which must exec the rest, in front. */
    public Command under(Object... wrapper) {
        process.command().addAll(0, strings(wrapper));
        return this;
    }

    public Command as(Owner account) {
        return under("setpriv", "--reuid", account.uid(), "--regid", account.gid(), "--clear-groups");
    }

    public Command env(String name, Object value) {
        process.environment().put(name, value.toString());
        return this;
    }

    public Command in(Path folder) {
        process.directory(folder.toFile());
        return this;
    }

    public Command stdin(String text) {
        stdin = text;
        return this;
    }

    public Child start() {
        try {
            return new Child(process, stdin);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Exited run() {
        try (Child child = start()) {
            return child.awaitExit();
        }
    }

    static List<String> strings(Object... words) {
        return Arrays.stream(words).map(Object::toString).toList();
    }
}
