package dev.slotgate.sandbox.denials;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.sandbox.calls.Need;
import dev.slotgate.sandbox.calls.Operation;
import dev.slotgate.sandbox.calls.Target;
import dev.slotgate.schemas.AbsolutePath;
import java.util.Arrays;

/** What one call tried to do to one path. */
record FileAttempt(Operation operation, String errno, Target.File file, AbsolutePath path) {
    FileAttempt(Operation operation, String errno, Target.File file) {
        this(operation, errno, file, file.resolved().absolute());
    }

    boolean changes() {
        return switch (file.need()) {
            case WRITE, CREATE, REMOVE, OWN -> true;
            case LOOKUP, ENTER, READ, EXECUTE -> false;
        };
    }

    /** Landlock lets a lookup through, and access(2) too. */
    boolean reads() {
        return (file.need() == Need.READ || file.need() == Need.EXECUTE) && operation != Operation.ACCESS;
    }

    /** Whether the call would change the folder that holds the path. Creating "in" an existing folder changes that. */
    boolean changesParent() {
        boolean insideIt = operation == Operation.CREATE && file.missing() == 0;
        return file.need() == Need.REMOVE || (file.need() == Need.CREATE && !insideIt);
    }

    /** Whether a link in the path's last place is itself what the call is about. */
    boolean aimsAtALink() {
        return changesParent() || operation == Operation.READLINK;
    }

    /** The file or folder on which the call needed its right. */
    AbsolutePath subject() {
        return changesParent() ? path.parent().orElse(path) : path;
    }

    /** Whether something that the call needed to exist does not, in the step's view. */
    boolean lacksItsTarget() {
        return file.missing() > (file.need() == Need.CREATE ? 1 : 0);
    }

    boolean isUtf8() {
        return Arrays.equals(file.resolved().bytes(), file.resolved().toString().getBytes(UTF_8));
    }

    /** Whether the errno says "not allowed". The others that are traced often have ordinary causes. */
    boolean wasForbidden() {
        return isForbidding(errno);
    }

    static boolean isForbidding(String errno) {
        return errno.equals("EACCES") || errno.equals("EPERM") || errno.equals("EROFS");
    }
}
