package dev.slotgate.hostagent.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Semaphore;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DoorbellTest {
    private final Doorbell bell = new Doorbell();
    private final Semaphore answers = new Semaphore(0);
    private final Thread listener = new Thread(this::answerUntilInterrupted);

    @AfterEach
    void stop() {
        listener.interrupt();
    }

    @Test
    void newsThatCanWaitIsStillHeardWithoutCompany() {
        listener.start();

        bell.mention();

        Awaitility.await().until(answers::tryAcquire);
    }

    @Test
    void allTheNewsSoFarIsHeardOnce() {
        bell.mention();
        bell.ring();
        bell.mention();

        listener.start();

        Awaitility.await().until(() -> answers.availablePermits() > 0 && listener.getState() == Thread.State.WAITING);
        assertThat(answers.availablePermits()).isOne();
    }

    private void answerUntilInterrupted() {
        try {
            while (true) {
                bell.await();
                answers.release();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
