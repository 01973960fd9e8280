package dev.slotgate.sandbox.denials;

import dev.slotgate.hostfs.HostFiles;
import dev.slotgate.hostfs.Links;
import dev.slotgate.sandbox.calls.Operation;
import dev.slotgate.sandbox.mounts.View;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A hidden path that leads through links on the host. The step needs the folder of each link and the file at the end, and the
 * kernel would tell of one at a time. So each of those gets a denial at once, with its own remedy.
 */
record LinkChain(DenialContext context, Fixes fixes) {
    List<Cause> denials(FileAttempt attempt, Cause.Denied hidden) {
        // A personal run's grant brings the links on the way to it along.
        Optional<AbsolutePath> root = context.rootOf(attempt.path())
                .filter(unused -> !context.policy().isPersonal());
        if (root.isEmpty() || !attempt.isUtf8()) {
            return List.of(hidden);
        }
        // The host follows links down to a root, and a grant must be spelt from that root.
        AbsolutePath realRoot = Links.follow(root.get());
        UnaryOperator<AbsolutePath> spelt = real -> real.isWithin(realRoot) ? real.rebase(realRoot, root.get()) : real;
        AbsolutePath followed = attempt.changesParent() ? attempt.subject() : attempt.path();
        if (!followed.isWithin(root.get())) {
            return List.of(hidden);
        }
        Links.Chain chain = Links.chain(followed.rebase(root.get(), realRoot));

        GrantChoice choice = new GrantChoice(context);
        List<AbsolutePath> proposed = new ArrayList<>();
        List<Cause> denials = new ArrayList<>();
        for (Links.Link each : chain.links()) {
            AbsolutePath link = spelt.apply(each.path());
            if (context.access().isStandIn(link)
                    && !View.isSystemPath(link)
                    && proposed.stream().noneMatch(link::isWithin)) {
                AbsolutePath folder = choice.forLink(link).orElse(null);
                if (folder == null) {
                    return List.of(withoutRemedy(hidden, attempt.path(), link, spelt.apply(chain.end())));
                }
                proposed.add(folder);
                denials.add(
                        denial(hidden, denials.isEmpty() ? attempt.path() : link, "the link " + link, folder, false));
            }
        }
        if (denials.isEmpty()) {
            return List.of(hidden);
        }
        AbsolutePath end = spelt.apply(chain.end());
        boolean reachable = attempt.changes()
                ? context.access().allowsWriting(end)
                : context.access().allowsReading(end) || proposed.stream().anyMatch(end::isWithin);
        if (!reachable
                && attempt.operation() != Operation.READLINK
                && HostFiles.at(chain.end()).isPresent()) {
            denials.add(denial(hidden, end, end.toString(), choice.widen(end, attempt.changes()), attempt.changes()));
        }
        return denials;
    }

    private Cause denial(
            Cause.Denied hidden, AbsolutePath resolved, String needed, AbsolutePath grant, boolean writing) {
        return new Cause.Denied(
                context.access().isStandIn(resolved) ? Code.PRIVATE_MOUNT : Code.NO_GRANT,
                hidden.written(),
                resolved,
                "on the host it leads to " + needed + ", which no " + (writing ? "write " : "") + "grant covers",
                () -> fixes.addGrant(grant, writing),
                null);
    }

    private static Cause withoutRemedy(
            Cause.Denied hidden, AbsolutePath resolved, AbsolutePath link, AbsolutePath end) {
        return new Cause.Denied(
                hidden.code(),
                hidden.written(),
                resolved,
                "on the host it leads through the link " + link + ", whose folder holds too much to grant",
                () -> Advice.of("grant " + end + " and use that path"),
                null);
    }
}
