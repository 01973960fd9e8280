package dev.slotgate.e2e.harness;

import java.nio.file.Path;

/** The source tree under test, after Maven has packaged it. */
public final class Checkout {
    /** Maven and IDEs alike run a module's tests from that module's folder. */
    public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private Checkout() {}

    /** {@code ./slotgate}, with the given state folder, and told not to build. */
    public static Command slotgate(Path home, Object... arguments) {
        return Command.of(ROOT.resolve("slotgate"))
                .arguments(arguments)
                .env("SLOTGATE_HOME", home)
                .env("SLOTGATE_JAVA_OPTS", System.getProperty("slotgate.javaOpts", ""))
                .env("SLOTGATE_WARM_UP", System.getProperty("slotgate.warmUp", "true"))
                .env("SLOTGATE_NO_BUILD", 1);
    }

    /** One service's own Quarkus application. */
    public static Command service(String module) {
        return java("-jar", ROOT.resolve(module).resolve("target/quarkus-app/quarkus-run.jar"));
    }

    /** A JVM that starts quickly, and leaves nothing in /tmp when it is killed. */
    public static Command java(Object... arguments) {
        return Command.of("java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xms96m")
                .arguments("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote")
                .arguments(arguments);
    }
}
