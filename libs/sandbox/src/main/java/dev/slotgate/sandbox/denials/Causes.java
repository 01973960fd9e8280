package dev.slotgate.sandbox.denials;

import dev.slotgate.events.Denial;
import dev.slotgate.events.Stage;
import dev.slotgate.sandbox.calls.FailedCall;
import dev.slotgate.sandbox.calls.Target;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Subject;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a failed call, target by target. A forbidden call with no cause to show is UNEXPLAINED, never a guess. */
final class Causes {
    /** One target of a call, and what became of it. */
    record Judged(FailedCall call, Target target, Cause finding) {}

    private final DenialContext context;
    private final PathCauses paths;
    private final NetworkCauses network;

    Causes(DenialContext context) {
        this.context = context;
        this.paths = new PathCauses(context);
        this.network = new NetworkCauses(context);
    }

    List<Judged> of(FailedCall call) {
        List<Judged> judged = Stream.concat(Stream.of(call.target()), Stream.ofNullable(call.other()))
                .flatMap(target -> find(call, target).stream().map(cause -> new Judged(call, target, cause)))
                .toList();
        // A rename or link of something that does not exist was not denied, whatever its other path.
        if (judged.get(0).finding() instanceof Cause.NotFound) {
            return judged.subList(0, 1);
        }
        if (FileAttempt.isForbidding(call.errno())
                && judged.stream().allMatch(each -> each.finding() instanceof Cause.Innocent)) {
            return List.of(new Judged(call, call.target(), unexplained(call)));
        }
        return judged;
    }

    boolean isNoise(Judged judged, Cause.Denied denied) {
        AbsolutePath resolved = denied.resolved();
        return resolved != null
                && judged.target() instanceof Target.File file
                && Noise.is(context, resolved, attempt(judged.call(), file).changes());
    }

    /** Equal for calls that are alike in resolved path, operation and errno. */
    static String identity(FailedCall call, Cause.Denied denied) {
        return call.operation() + " " + call.errno() + " "
                + (denied.resolved() == null ? denied.written() : denied.resolved())
                + (denied.code() == Code.SYSCALL_REFUSED ? " " + denied.why() : "");
    }

    Denial.Builder describe(Subject subject, Instant time, Judged judged, Cause.Denied denied) {
        FailedCall call = judged.call();
        AbsolutePath resolved = denied.resolved();
        Target partner = judged.target().equals(call.target()) ? call.other() : call.target();
        String shown = denied.written().isEmpty() ? String.valueOf(resolved) : denied.written();
        boolean isCall = judged.target() instanceof Target.SystemCall;
        Advice advice = denied.fix().get();
        Denial.Builder denial = subject.denial(Stage.RUNTIME, time, identity(call, denied))
                .setCode(denied.code().name())
                .setMessage("%s cannot %s %s: %s"
                        .formatted(context.account().name(), verb(call, judged.target()), shown, denied.why()))
                .setFix(advice.words())
                .setRemedy(advice.remedy())
                .setPath(denied.written().isEmpty() || isCall ? null : denied.written())
                .setResolvedPath(resolved == null ? null : resolved.toString())
                .setOperation(isCall ? denied.written() : call.operation().word())
                .setErrno(call.errno())
                .setProgram(call.program().isEmpty() ? null : call.program())
                .setBlockedAt(denied.blockedAt())
                .setDestination(destination(judged, denied));
        if (partner instanceof Target.File file) {
            denial.setOtherPath(file.written())
                    .setOtherResolvedPath(file.resolved().toString());
        }
        return denial;
    }

    private List<Cause> find(FailedCall call, Target target) {
        if (target instanceof Target.File file) {
            return isUnreadable(file) ? List.of(new Cause.Innocent()) : paths.of(attempt(call, file));
        }
        if (target instanceof Target.SystemCall refused) {
            return List.of(
                    RefusedCalls.of(refused, call.program(), context.policy().isPersonal()));
        }
        return List.of(
                target instanceof Target.Address address
                        ? network.of(call.errno(), address)
                        : network.of(call.errno(), (Target.AbstractSocket) target));
    }

    static @Nullable String destination(Judged judged, Cause.Denied denied) {
        return denied.code() == Code.NETWORK && judged.target() instanceof Target.Address ? denied.written() : null;
    }

    private static FileAttempt attempt(FailedCall call, Target.File file) {
        return new FileAttempt(call.operation(), call.errno(), file);
    }

    /** How the tracer reports a path that it could not read from the program's memory, or resolve. */
    private static boolean isUnreadable(Target.File file) {
        return file.written().isEmpty() && file.resolved().absolute().depth() == 0;
    }

    private static Cause unexplained(FailedCall call) {
        String written;
        @Nullable AbsolutePath resolved = null;
        if (call.target() instanceof Target.File file) {
            written = isUnreadable(file) ? "(a path that the tracer could not work out)" : file.written();
            resolved = isUnreadable(file) ? null : file.resolved().absolute();
        } else if (call.target() instanceof Target.Address address) {
            written = NetworkCauses.spell(address);
        } else {
            written = "@" + ((Target.AbstractSocket) call.target()).name();
        }
        return new Cause.Denied(
                Code.UNEXPLAINED,
                written,
                resolved,
                "the kernel said " + call.errno() + ", and neither the grants nor a mode account for it",
                () -> Advice.of(
                        "check whether the call needs a privilege, which no step has, or a sandbox of the program's own forbids it;"
                                + " then look on the host for an ACL (getfacl), a file attribute (lsattr), a mount option (findmnt) or a security module"),
                null);
    }

    private static String verb(FailedCall call, Target target) {
        boolean destination = !target.equals(call.target());
        return switch (call.operation()) {
            case READ, LIST, WRITE, CREATE, EXECUTE, ACCESS, REMOVE, WATCH ->
                call.operation().word();
            case STAT -> "look up";
            case READLINK -> "read the link";
            case CHDIR -> "enter";
            case MKDIR -> "create the folder";
            case RENAME, LINK -> call.operation().word() + (destination ? " to" : "");
            case SYMLINK -> "create the link";
            case CHMOD -> "change the mode of";
            case CHOWN -> "change the owner of";
            case UTIME -> "change the times of";
            case XATTR -> "use the attributes of";
            case CONNECT -> "connect to";
            case BIND -> "listen on";
            case CALL -> "call";
        };
    }
}
