package dev.slotgate.launcher.live;

import java.util.function.LongSupplier;

/**
 * The room for live output that waits for the broker. Part of it is kept for launches that have little waiting, so that
 * one step's flood costs the others none of their lines.
 */
final class Backlog {
    private static final int COMMON_BYTES = 72 << 20;
    private static final int RESERVED_BYTES = 32 << 20;
    private static final int LITTLE_BYTES = 256 << 10;

    private final LongSupplier brokerRoom;
    private int waitingInAll;

    /** {@code brokerRoom} says how many more bytes of live output the broker's disk can spare */
    Backlog(LongSupplier brokerRoom) {
        this.brokerRoom = brokerRoom;
    }

    Share share() {
        return new Share();
    }

    /** One launch's part. Any thread may call any method. */
    final class Share {
        private int waiting;

        private Share() {}

        /** Never waits. False if there is no room. */
        boolean take(int bytes) {
            synchronized (Backlog.this) {
                int room = COMMON_BYTES + (waiting + bytes <= LITTLE_BYTES ? RESERVED_BYTES : 0);
                if (waitingInAll + bytes > Math.min(room, brokerRoom.getAsLong())) {
                    return false;
                }
                waiting += bytes;
                waitingInAll += bytes;
                return true;
            }
        }

        void release(int bytes) {
            synchronized (Backlog.this) {
                waiting -= bytes;
                waitingInAll -= bytes;
            }
        }
    }
}
