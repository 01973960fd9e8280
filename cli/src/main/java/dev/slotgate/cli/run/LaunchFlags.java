package dev.slotgate.cli.run;

import dev.slotgate.cli.Fault;
import dev.slotgate.cli.RequestFlags;
import dev.slotgate.events.ExpectedDenial;
import dev.slotgate.events.Limits;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Network;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.TraceMode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** A flag for each field of a launch but its command. Each also answers to the field's own name. */
public final class LaunchFlags {
    @Option(names = "--cwd", paramLabel = "DIR", description = "The working folder, which is not a grant.")
    @Nullable
    String cwd;

    @Option(names = "--read", paramLabel = "PATH", description = "Grant reading.")
    List<String> read = new ArrayList<>();

    @Option(names = "--write", paramLabel = "PATH", description = "Grant reading and writing.")
    List<String> write = new ArrayList<>();

    @Option(names = "--blocked", paramLabel = "PATH", description = "Forbid all access, whatever the grants.")
    List<String> blocked = new ArrayList<>();

    @Option(
            names = {"--read-only", "--readOnly"},
            paramLabel = "PATH",
            description = "Forbid writing, whatever the grants.")
    List<String> readOnly = new ArrayList<>();

    @Option(
            names = {"--output-dir", "--outputDir"},
            paramLabel = "DIR",
            description = "A write grant, named in STEP_OUTPUT_DIR.")
    @Nullable
    String outputDir;

    @Option(
            names = {"--output", "--outputs"},
            paramLabel = "NAME",
            description = "A file that the step must write in the output folder.")
    List<String> outputs = new ArrayList<>();

    @Option(names = "--env", paramLabel = "NAME=VALUE", description = "Set a variable.")
    List<String> env = new ArrayList<>();

    @Option(
            names = {"--secret", "--secrets"},
            paramLabel = "NAME=SECRET",
            description = "Set a variable from one of the owner's secrets.")
    List<String> secrets = new ArrayList<>();

    @Option(names = "--stdin", paramLabel = "TEXT", description = "The step's standard input. Default: empty.")
    @Nullable
    String stdin;

    @Option(names = "--stdin-file", paramLabel = "FILE", description = "The same from a file; - is this command's own.")
    @Nullable
    String stdinFile;

    @Option(names = "--network", paramLabel = "none|host", description = "Default: none, with a private loopback.")
    @Nullable
    String network;

    @Option(
            names = "--egress",
            paramLabel = "NAME[:PORT]",
            description = "Let the step connect to a host. Default port: 443.")
    List<String> egress = new ArrayList<>();

    @Option(
            names = {"--timeout", "--timeout-seconds", "--timeoutSeconds"},
            paramLabel = "SECONDS",
            description = "Default: 3600; 0 for none.")
    @Nullable
    Long timeoutSeconds;

    @Option(
            names = {"--memory-bytes", "--memoryBytes"},
            paramLabel = "N",
            description = "Cap the memory of all processes and /tmp together.")
    @Nullable
    Long memoryBytes;

    @Option(names = "--cpus", paramLabel = "N", description = "Cap processor time, in cores, such as 1.5.")
    @Nullable
    Double cpus;

    @Option(names = "--processes", paramLabel = "N", description = "Limit processes and threads.")
    @Nullable
    Long processes;

    @Option(
            names = {"--file-bytes", "--fileBytes"},
            paramLabel = "N",
            description = "Limit the size of any one file.")
    @Nullable
    Long fileBytes;

    @Option(
            names = {"--cpu-seconds", "--cpuSeconds"},
            paramLabel = "N",
            description = "Limit the CPU time of any one process.")
    @Nullable
    Long cpuSeconds;

    @Option(
            names = {"--tmp-bytes", "--tmpBytes"},
            paramLabel = "N",
            description = "Limit the private /tmp and /dev/shm.")
    @Nullable
    Long tmpBytes;

    @Option(names = "--trace", paramLabel = "full|opens|off", description = "Which denials to record. Default: full.")
    @Nullable
    String trace;

    @Option(
            names = {"--fail-on-denial", "--failOnDenial"},
            description = "Fail if anything was denied, even on exit 0.")
    boolean failOnDenial;

    @Option(
            names = {"--expect-denial", "--expectedDenials"},
            paramLabel = "code=C,path=P,destination=D",
            description = "A denial that must not fail the step. Give any of the three parts.")
    List<String> expectedDenials = new ArrayList<>();

    @Option(names = "--connection", paramLabel = "NAME", description = "Grant one of the owner's browser scopes.")
    @Nullable
    String connection;

    @Option(
            names = {"-t", "--terminal"},
            description = "Give the step a pseudo-terminal; run attaches to it.")
    boolean terminal;

    @Option(names = "--within", paramLabel = "ID", description = "Share the sandbox of that running launch.")
    @Nullable
    String within;

    public Request.Builder addTo(Request.Builder request, CommandLine command) {
        Limits limits = new Limits(processes, fileBytes, cpuSeconds, tmpBytes, memoryBytes, cpus);
        return request.setCwd(cwd)
                .setRead(read)
                .setWrite(write)
                .setBlocked(blocked)
                .setReadOnly(readOnly)
                .setOutputDir(outputDir)
                .setOutputs(outputs)
                .setEnv(RequestFlags.pairs(command, "--env", env))
                .setSecrets(RequestFlags.pairs(command, "--secret", secrets))
                .setStdin(stdin(command))
                .setNetwork(RequestFlags.keyword(command, "--network", Network.class, network))
                .setEgress(egress)
                .setTimeoutSeconds(timeoutSeconds)
                .setLimits(limits.equals(new Limits()) ? null : limits)
                .setTrace(RequestFlags.keyword(command, "--trace", TraceMode.class, trace))
                .setFailOnDenial(failOnDenial)
                .setExpectedDenials(expectedDenials.stream()
                        .map(written -> expectedDenial(command, written))
                        .toList())
                .setConnection(connection)
                .setTerminal(terminal)
                .setWithin(within);
    }

    /** A path may hold commas. */
    private static ExpectedDenial expectedDenial(CommandLine command, String written) {
        ExpectedDenial entry = new ExpectedDenial();
        for (String part : written.split(", *(?=(code|path|destination)=)", -1)) {
            String[] pair = part.split("=", 2);
            if (pair.length < 2 || !entry.hasField(pair[0]) || entry.get(pair[0]) != null) {
                throw new ParameterException(
                        command,
                        "--expect-denial takes code=CODE, path=PATH and destination=NAME, each at most once and joined by commas, not \""
                                + written + "\"");
            }
            entry.put(pair[0], pair[1]);
        }
        return entry;
    }

    private @Nullable String stdin(CommandLine command) {
        if (stdinFile == null) {
            return stdin;
        }
        if (stdin != null) {
            throw new ParameterException(command, "give --stdin or --stdin-file, not both");
        }
        try (InputStream in = stdinFile.equals("-") ? System.in : Files.newInputStream(Path.of(stdinFile))) {
            byte[] bytes = in.readNBytes(Requests.MAX_BYTES + 1);
            if (bytes.length > Requests.MAX_BYTES) {
                throw new ParameterException(
                        command, "--stdin-file is over " + Requests.MAX_BYTES + " bytes: grant the file with --read");
            }
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new ParameterException(command, "--stdin-file is not UTF-8: grant the file with --read", e);
        } catch (IOException e) {
            throw new ParameterException(command, "cannot read --stdin-file: " + Fault.describe(e), e);
        }
    }
}
