package dev.slotgate.e2e.denials;

import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Tree;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A tree with random owners and modes, random grants on it, and questions to ask about it. */
final class RandomTree {
    record Question(Path path, String access) {}

    private static final List<String> FOLDERS = List.of("a", "a/b", "a/b/c", "a/d", "e");
    private static final List<String> UNMADE =
            List.of("new", "a/new", "a/b/new", "a/b/new/deep", "e/new", "e/new/deep");
    private static final List<String> FOLDER_MODES =
            List.of("0755", "0755", "2750", "2750", "2770", "0777", "0700", "0711", "0555", "1777", "0750", "0766");
    private static final List<String> FILE_MODES = List.of("0644", "0644", "0666", "0660", "0640", "0600", "0444");
    private static final List<Owner> OWNERS = Owner.isRoot()
            ? List.of(
                    Owner.SHARED,
                    Owner.SHARED,
                    Owner.SHARED,
                    Owner.SHARED,
                    Owner.SHARED,
                    Owner.SERVICE,
                    Owner.ROOT,
                    Owner.SLOT08)
            : List.of(Owner.CALLER);
    private static final int QUESTIONS = 6;

    private final Random random;
    private final Path top;
    private final String user;
    private final List<Path> existing = new ArrayList<>();
    private final List<Path> read;
    private final List<Path> write;
    private final List<Path> blocked;
    private final List<Path> readOnly;
    private final List<Question> questions;

    RandomTree(Path top, Random random) {
        this.random = random;
        this.top = top;
        this.user = Owner.isRoot() && random.nextInt(4) > 0 ? "alice" : "carol";
        for (String name : FOLDERS) {
            existing.add(Tree.folder(top.resolve(name), Owner.SHARED, "0755"));
            existing.add(Tree.file(top.resolve(name + "/f"), one(OWNERS), one(FILE_MODES), "x"));
        }
        FOLDERS.forEach(name -> Tree.set(top.resolve(name), one(OWNERS), one(FOLDER_MODES)));
        List<Path> grantable = new ArrayList<>(existing);
        UNMADE.forEach(name -> grantable.add(top.resolve(name)));
        read = some(grantable, random.nextInt(3));
        write = some(grantable, random.nextInt(4));
        blocked = some(existing, random.nextInt(4) / 3);
        readOnly = some(existing, random.nextInt(4) / 3);

        List<Path> askable = new ArrayList<>(existing);
        FOLDERS.forEach(name -> askable.add(top.resolve(name + "/absent")));
        for (Path grant : write) {
            if (!existing.contains(grant)) {
                askable.addAll(
                        List.of(grant, grant.resolve("absent"), grant.resolveSibling("beside"), grant.getParent()));
            }
        }
        questions = some(askable.stream().distinct().toList(), QUESTIONS).stream()
                .map(path -> new Question(path, one(List.of("read", "write"))))
                .toList();
    }

    List<Question> questions() {
        return questions;
    }

    Draft confine(Draft request) {
        return request.user(user)
                .read(read.toArray())
                .write(write.toArray())
                .blocked(blocked.toArray())
                .readOnly(readOnly.toArray());
    }

    @Override
    public String toString() {
        return "user %s, read %s, write %s, blocked %s, readOnly %s, in %s"
                .formatted(user, read, write, blocked, readOnly, Tree.snapshot(top));
    }

    private <T> T one(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private List<Path> some(List<Path> choices, int count) {
        List<Path> shuffled = new ArrayList<>(choices);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, count);
    }
}
