package dev.slotgate.cli.audit;

import dev.slotgate.events.Account;
import dev.slotgate.events.Approved;
import dev.slotgate.events.Decision;
import dev.slotgate.events.Place;
import dev.slotgate.events.Refused;
import dev.slotgate.events.Request;
import dev.slotgate.policy.Policy;
import dev.slotgate.policy.Routing;
import dev.slotgate.policy.Rules;
import dev.slotgate.policy.Verdict;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Limit;
import dev.slotgate.schemas.RefusedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides past requests again under another policy, by the rules that admission uses. */
record WhatIf(Policy policy) {
    /** No policy changes these, and the trail may hold only a part of the request that got one. */
    private static final Set<String> BEYOND_POLICY = Stream.of(
                    Code.TOO_LARGE, Code.UNDECODABLE, Code.INVALID_REQUEST, Code.EXPIRED, Code.UNSUPPORTED)
            .map(Code::name)
            .collect(Collectors.toUnmodifiableSet());

    private record Term(String name, Function<Approved, String> of) {}

    private static final List<Term> TERMS = List.of(
            new Term(
                    "the secrets that stay out of the step",
                    approved -> approved.getBoundSecrets().toString()),
            new Term("the account's ids", WhatIf::ids),
            new Term("the paths", WhatIf::paths),
            new Term("the policy's limits", approved -> "[" + Limit.spell(approved.getPolicyLimits()) + "]"));

    /** {@code before} and {@code after} are each an account or a code; {@code message} explains a new refusal, or new terms of an approval. */
    record Difference(
            String id,
            String before,
            String after,
            @Nullable String user,
            @Nullable String message) {}

    Optional<Difference> compare(Decision past) {
        Request request = past.getRequest();
        String before;
        String user;
        if (past.getVerdict() instanceof Refused refused) {
            before = refused.getDenial().getCode();
            user = refused.getDenial().getUser();
            if (BEYOND_POLICY.contains(before)) {
                return Optional.empty();
            }
        } else {
            Approved approved = (Approved) past.getVerdict();
            before = approved.getAccount().getName();
            user = approved.getOwner();
        }
        Verdict verdict = decide(request);
        Difference difference = verdict instanceof Verdict.Refuse refuse
                ? new Difference(
                        request.getId(),
                        before,
                        refuse.refusal().code().name(),
                        user,
                        refuse.refusal().message())
                : new Difference(
                        request.getId(),
                        before,
                        ((Verdict.Allow) verdict).approved().getAccount().getName(),
                        user,
                        past.getVerdict() instanceof Approved was
                                ? change(was, ((Verdict.Allow) verdict).approved())
                                : null);
        boolean same = difference.after().equals(before)
                && (verdict instanceof Verdict.Refuse || difference.message() == null);
        return same ? Optional.empty() : Optional.of(difference);
    }

    /** What would differ about a request that is approved either way. */
    private static @Nullable String change(Approved was, Approved now) {
        List<String> changes = new ArrayList<>();
        TERMS.forEach(term -> {
            String before = term.of().apply(was);
            String after = term.of().apply(now);
            if (!before.equals(after)) {
                changes.add("%s were %s, and would be %s".formatted(term.name(), before, after));
            }
        });
        return changes.isEmpty() ? null : String.join("; ", changes);
    }

    private Verdict decide(Request request) {
        try {
            Routing.hostOf(request, policy);
            return Rules.decide(request, policy);
        } catch (RefusedException unroutable) {
            return new Verdict.Refuse(unroutable.refusal(), request.getUser());
        }
    }

    private static String ids(Approved approved) {
        Account account = approved.getAccount();
        return account.getUid() + ":" + account.getGid() + " with the groups " + account.getGroups();
    }

    private static String paths(Approved approved) {
        return Stream.of(approved.getRead(), approved.getWrite(), approved.getBlocked(), approved.getReadOnly())
                .flatMap(List::stream)
                .map(Place::getPath)
                .toList()
                .toString();
    }
}
