package dev.slotgate.cli.keys;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.keys.KeyFiles;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "keygen",
        description = {
            "Make a key that signs decisions.",
            "Writes signing.pem for admission-svc and KEYID.pem for the hosts, and never replaces a key.%n"
        },
        footer = {"%nExample:", "  slotgate keygen new-key"})
public final class KeygenCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Parameters(paramLabel = "FOLDER", arity = "0..1", description = "Created if missing. Default: the current folder.")
    Path folder = Path.of("");

    @Option(names = "--json", description = "Print the id and both paths as a JSON object.")
    boolean json;

    @Override
    public Integer call() {
        KeyFiles key = generate(folder.toAbsolutePath());
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            out.println(JsonNodeFactory.instance
                    .objectNode()
                    .put("id", key.id())
                    .put("privateKey", key.privateKey().toString())
                    .put("publicKey", key.publicKey().toString()));
        } else {
            out.println("key      " + key.id());
            out.println(Text.printable("public   " + key.publicKey() + "  (first, to each host's trusted keys)"));
            out.println(Text.printable("private  " + key.privateKey() + "  (then, to admission-svc alone)"));
        }
        return ExitCode.OK;
    }

    private static KeyFiles generate(Path folder) {
        try {
            return KeyFiles.generate(Files.createDirectories(folder).toRealPath());
        } catch (FileAlreadyExistsException e) {
            throw new Fault(e.getFile() + " exists, and is left as it is: name another folder");
        } catch (IOException e) {
            throw new Fault("cannot write a key in " + folder, e);
        }
    }
}
