package dev.slotgate.cli.personal;

import dev.slotgate.cli.ResultPrinter;
import dev.slotgate.cli.instance.Caller;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.AbsolutePath;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a command needs of a developer's machine, beyond the grants, to behave as it does in their shell. All is read-only. */
record Surroundings(Toolchains toolchains, List<Path> repository, List<AbsolutePath> visible, String gitSettings) {
    static Surroundings of(PersonalGrants grants, Caller caller, Map<String, String> environment) throws IOException {
        Path home = PersonalGrants.real(caller.home(environment));
        Path cwd = Path.of(grants.request().getCwd());
        Optional<GitRepository> repository = grants.cover(cwd) ? GitRepository.holding(cwd, home) : Optional.empty();
        // Git takes a file that it cannot see for one that was deleted.
        List<AbsolutePath> visible = repository.map(GitRepository::workTree).filter(top -> !grants.cover(top)).stream()
                .map(top -> AbsolutePath.of(top.toString()))
                .toList();
        return new Surroundings(
                new Toolchains(environment, home, cwd),
                repository.stream()
                        .flatMap(found -> found.data().stream())
                        .filter(path -> !grants.cover(path))
                        .toList(),
                visible,
                GitRepository.identity(cwd, home));
    }

    Request addTo(PersonalGrants grants) {
        Request request = grants.request();
        Map<String, String> env = new HashMap<>(toolchains.variables());
        env.putAll(request.getEnv());
        return Request.newBuilder(request)
                .setEnv(env)
                .setRead(with(request.getRead(), Stream.concat(toolchains.readable().stream(), repository.stream())))
                .setBlocked(with(
                        request.getBlocked(), toolchains.privateFiles().stream().filter(file -> !grants.cover(file))))
                .build();
    }

    void print(ResultPrinter printer) {
        repository.forEach(path -> printer.fact("read", path.toString()));
        if (!toolchains.readable().isEmpty()) {
            printer.fact("read", "the programs on your PATH");
        }
    }

    private static List<String> with(List<String> named, Stream<Path> more) {
        return Stream.concat(named.stream(), more.map(Path::toString)).toList();
    }
}
