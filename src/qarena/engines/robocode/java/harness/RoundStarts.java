package qarena.harness;

import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Waits for the robots at the start of a round in the engine's place, and for as long as it would.
 *
 * The engine misses the signal of a robot that is ready before it starts to listen, and then sits out the whole
 * allowance of up to 10 s. On a busy machine that takes most of a battle's time.
 */
final class RoundStarts {
    private static final int TURN_LIMITS_ALLOWED = 300;
    private static final long LONGEST_NANOS = 10_000_000_000L;
    private static final long ENGINE_WAITS_NANOS = 20_000_000L;
    // Robots load their classes in the first round. If one overtook another, they could swap their random numbers.
    private static final long ENGINE_FIRST_WAITS_NANOS = 1_000_000_000L;
    private static final long POLL_NANOS = 200_000L;

    private final Object battle;
    private final long allowance;

    /** Call it once the battle has begun: from then on the engine uses this constant for nothing else. */
    RoundStarts(Object battle) {
        this.battle = battle;
        allowance = Math.min(TURN_LIMITS_ALLOWED * Internals.<Long>get(battle, "cpuConstant"), LONGEST_NANOS);
        Internals.set(battle, "cpuConstant", Math.min(allowance, ENGINE_FIRST_WAITS_NANOS) / TURN_LIMITS_ALLOWED);
    }

    void await(List<Object> peers) {
        Internals.set(battle, "cpuConstant", ENGINE_WAITS_NANOS / TURN_LIMITS_ALLOWED);
        for (Object peer : peers) {
            long start = System.nanoTime();
            while (!Internals.<Boolean>call(peer, "isSleeping") && System.nanoTime() - start < allowance) {
                LockSupport.parkNanos(POLL_NANOS);
            }
        }
    }
}
