package qarena.harness;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.locks.LockSupport;

/**
 * The pipes to Python, whose end is harness.py. A message is its kind, its length and its content.
 * When either pipe breaks, Python has gone, and the process halts.
 */
final class Channel {
    static final int PROBE = 0; // this only tries the pipe
    static final int HEARTBEAT = 1; // turns are being played
    static final int REPORT = 2;
    static final int DONE = 3;
    static final int REQUEST = 4;
    static final int SENSES = 5;
    static final int ORDERS = 6;
    static final int GIVE_UP = 7;

    private static final long PROBE_NANOS = 200_000_000L;

    private final DataInputStream in =
            new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
    private final OutputStream out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16);
    private final ByteBuffer headIn = buffer(8);
    private final ByteBuffer headOut = buffer(8);

    /** Takes the standard streams away from everyone else. */
    Channel() {
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(System.err);
        Thread probe = new Thread(() -> {
            while (true) {
                LockSupport.parkNanos(PROBE_NANOS);
                signal(PROBE);
            }
        });
        probe.setDaemon(true);
        probe.start();
    }

    static ByteBuffer buffer(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }

    synchronized void send(int kind, byte[] content, int length) {
        try {
            out.write(headOut.putInt(0, kind).putInt(4, length).array());
            out.write(content, 0, length);
        } catch (IOException broken) {
            Runtime.getRuntime().halt(1);
        }
    }

    /** Sends a message that has no content, at once. */
    void signal(int kind) {
        send(kind, new byte[0], 0);
        flush();
    }

    synchronized void flush() {
        try {
            out.flush();
        } catch (IOException broken) {
            Runtime.getRuntime().halt(1);
        }
    }

    /** Waits for the next message. Returns its content, or null if it is of another kind. */
    ByteBuffer receive(int kind) {
        try {
            in.readFully(headIn.array());
            ByteBuffer content = buffer(headIn.getInt(4));
            in.readFully(content.array());
            return headIn.getInt(0) == kind ? content : null;
        } catch (IOException broken) {
            Runtime.getRuntime().halt(1);
            return null;
        }
    }
}
