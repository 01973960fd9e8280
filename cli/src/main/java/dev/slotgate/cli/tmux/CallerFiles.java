package dev.slotgate.cli.tmux;

import dev.slotgate.cli.Fault;
import dev.slotgate.hostfs.Links;
import dev.slotgate.schemas.AbsolutePath;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The files that the caller names for a buffer or a configuration. They are opened with the caller's rights, and one may lie
 * in a folder that a step writes, so no link is followed but root's.
 */
final class CallerFiles {
    private static final Pattern DESCRIPTOR = Pattern.compile("/dev/(null|std(in|out|err)|fd/[0-9]+)");

    private CallerFiles() {}

    static byte[] read(String name) throws TmuxError {
        try (InputStream in =
                name.equals("-") ? System.in : Channels.newInputStream(open(name, StandardOpenOption.READ))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw failure(name, e);
        }
    }

    static void write(String name, byte[] bytes, boolean append) throws TmuxError {
        StandardOpenOption how = append ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING;
        try (OutputStream out =
                Channels.newOutputStream(open(name, StandardOpenOption.WRITE, StandardOpenOption.CREATE, how))) {
            out.write(bytes);
        } catch (IOException e) {
            throw failure(name, e);
        }
    }

    private static TmuxError failure(String name, IOException cause) {
        return new TmuxError(name + ": "
                + (cause instanceof NoSuchFileException ? "No such file or directory" : Fault.describe(cause)));
    }

    private static SeekableByteChannel open(String name, OpenOption... options) throws IOException {
        if (DESCRIPTOR.matcher(name).matches()) {
            return Files.newByteChannel(Path.of(name), options);
        }
        Links.Chain chain =
                Links.chain(AbsolutePath.of(Path.of(name).toAbsolutePath().toString()));
        for (Links.Link link : chain.links()) {
            if (!Files.getAttribute(Path.of(link.path().toString()), "unix:uid", LinkOption.NOFOLLOW_LINKS)
                    .equals(0)) {
                throw new IOException(link.path() + " is a link that a step may have made: name what it leads to");
            }
        }
        Set<OpenOption> unfollowed = new HashSet<>(List.of(options));
        unfollowed.add(LinkOption.NOFOLLOW_LINKS);
        try (DirectoryStream<Path> root = Files.newDirectoryStream(Path.of("/"))) {
            return openBelow((SecureDirectoryStream<Path>) root, Path.of("." + chain.end()), unfollowed);
        }
    }

    private static SeekableByteChannel openBelow(SecureDirectoryStream<Path> folder, Path path, Set<OpenOption> options)
            throws IOException {
        if (path.getNameCount() == 1) {
            return folder.newByteChannel(path, options);
        }
        try (SecureDirectoryStream<Path> next = folder.newDirectoryStream(path.getName(0), LinkOption.NOFOLLOW_LINKS)) {
            return openBelow(next, path.subpath(1, path.getNameCount()), options);
        }
    }
}
