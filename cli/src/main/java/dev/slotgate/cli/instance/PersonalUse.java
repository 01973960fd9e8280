package dev.slotgate.cli.instance;

import dev.slotgate.schemas.AbsolutePath;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a temporary instance is for, and the arguments by which {@code run} tells it.
 *
 * @param lastingState the caller's usual state folder, whose keys a grant of their home must not take in
 */
public record PersonalUse(Caller caller, Path lastingState, List<AbsolutePath> roots) {
    /** The first argument of a temporary instance. */
    public static final String COMMAND = "personal-instance";

    public List<String> toArguments() {
        String groups = caller.groups().stream().map(String::valueOf).collect(Collectors.joining(" "));
        return Stream.concat(Stream.of(COMMAND, caller.uid(), caller.gid(), groups, lastingState), roots.stream())
                .map(String::valueOf)
                .toList();
    }

    public static PersonalUse fromArguments(List<String> words) {
        return new PersonalUse(
                new Caller(Long.parseLong(words.get(1)), Long.parseLong(words.get(2)), Caller.numbers(words.get(3))),
                Path.of(words.get(4)),
                words.stream().skip(5).map(AbsolutePath::of).toList());
    }
}
