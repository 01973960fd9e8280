package dev.slotgate.launcher.terminals;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.slotgate.events.Result;
import dev.slotgate.launcher.screen.Screen;
import dev.slotgate.sandbox.helper.StepInput;
import dev.slotgate.schemas.Mask;
import dev.slotgate.terminal.Message;
import dev.slotgate.terminal.NamedKey;
import dev.slotgate.terminal.WindowSize;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One launch's terminal, which lasts as long as the step whoever comes and goes. A terminal echoes what is typed, so
 * its output goes to the screen and the viewers and nowhere else. Any thread may call any method.
 */
public final class Terminal {
    private final StepInput keyboard;
    private final Screen screen;
    private final Mask mask;
    private final List<Viewer> viewers = new ArrayList<>();
    private long outputBytes;
    private Message.@Nullable Ended end;

    Terminal(WindowSize size, Mask mask) {
        this.keyboard = StepInput.terminal(size);
        this.screen = new Screen(size);
        this.mask = mask;
    }

    public StepInput keyboard() {
        return keyboard;
    }

    public synchronized void output(byte[] bytes) {
        outputBytes += bytes.length;
        render(mask.next(bytes));
    }

    /** Tells the viewers how the step ended, and the result how much it wrote. */
    public synchronized void finish(Result.Builder result) {
        render(mask.last(new byte[0]));
        result.setStdoutBytes(outputBytes);
        end(new Message.Ended(
                result.getStatus().name(), requireNonNullElse(result.getExitCode(), 0), result.getMessage()));
    }

    /** Only the first end counts. */
    synchronized void end(Message.Ended how) {
        if (end == null) {
            end = how;
            viewers.forEach(viewer -> dismiss(viewer, how));
            viewers.clear();
        }
    }

    synchronized void attach(Viewer viewer, boolean redraw) {
        viewer.join(this);
        viewer.size().ifPresent(this::resize);
        if (redraw) {
            viewer.add(redraw(false));
        }
        if (end == null) {
            viewers.add(viewer);
        } else {
            dismiss(viewer, end);
        }
    }

    synchronized void detach(Viewer viewer) {
        viewers.remove(viewer);
    }

    synchronized void resize(WindowSize size) {
        screen.resize(size);
        keyboard.resize(size);
    }

    synchronized String capture(boolean scrollback) {
        return scrollback ? screen.scrollback() + screen.text() : screen.text();
    }

    /** Once the step has ended. */
    synchronized String lastWords() {
        return screen.lastWords();
    }

    /** False, with nothing typed, if the step has left too much unread. */
    synchronized boolean type(byte[] text, List<String> keys) throws UnreachableException {
        List<byte[]> sequences = new ArrayList<>();
        for (String key : keys) {
            sequences.add(NamedKey.sequence(key, screen.usesApplicationCursor())
                    .orElseThrow(() -> new UnreachableException("there is no key \"" + key + "\""))
                    .getBytes(UTF_8));
        }
        return keyboard.type(text, sequences);
    }

    private void render(byte[] masked) {
        Screen.Effect effect = screen.write(masked);
        if (!effect.answers().isEmpty() && !keyboard.type(effect.answers().getBytes(UTF_8))) {
            viewers.forEach(Viewer::inputDropped);
        }
        if (!effect.shown().isEmpty()) {
            Message.Output output = new Message.Output(effect.shown(), screen.isAlternate());
            viewers.forEach(viewer -> viewer.show(output, this::redraw));
        }
    }

    private Message.Output redraw(boolean fromAlternate) {
        return new Message.Output(screen.redraw(fromAlternate), screen.isAlternate());
    }

    private static void dismiss(Viewer viewer, Message.Ended how) {
        viewer.add(how);
        viewer.finish();
    }
}
