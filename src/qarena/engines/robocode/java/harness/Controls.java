package qarena.harness;

import static qarena.harness.Internals.get;
import static qarena.harness.Internals.invoke;
import static qarena.harness.Internals.method;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import robocode.Event;
import robocode.RobotStatus;

/**
 * Takes the place of one robot's thread, which sleeps all the while. Waking a thread costs about as much as asking
 * Python, so a driven battle is nearly as fast as any other.
 */
final class Controls {
    // In the order of write_orders in qarena.engines.robocode.connection.
    private static final String[] AMOUNTS = {
        "setDistanceRemaining", "setBodyTurnRemaining", "setGunTurnRemaining", "setRadarTurnRemaining", "setMaxVelocity"
    };
    private static final String[] SWITCHES = {
        "setAdjustGunForBodyTurn", "setAdjustRadarForGunTurn", "setAdjustRadarForBodyTurn", "setScan"
    };

    private final Object peer;
    private final Method isSleeping;
    private final Method setRunning;
    private final Method[] amounts;
    private final Method[] switches;
    private final Method setMaxTurnRate;
    private final Field lastActed;
    private final Field nowActing;
    private final Constructor<?> newShot;

    // The engine's own objects, which it replaces for each round.
    private AtomicReference<RobotStatus> status;
    private Object commands;
    private List<Object> shots;
    private List<Event> raised;

    private RobotStatus answered; // null unless the robot is being driven
    private boolean leftAsleep;
    private int shotsFired;

    Controls(Object battle, Object peer) {
        this.peer = peer;
        Object model = Internals.<AtomicReference<Object>>get(peer, "commands").get();
        isSleeping = method(peer, "isSleeping");
        setRunning = method(peer, "setRunning");
        amounts = Arrays.stream(AMOUNTS).map(name -> method(model, name)).toArray(Method[]::new);
        switches = Arrays.stream(SWITCHES).map(name -> method(model, name)).toArray(Method[]::new);
        setMaxTurnRate = method(model, "setMaxTurnRate");
        lastActed = Internals.field(peer, "lastExecutionTime");
        nowActing = Internals.field(peer, "currentExecutionTime");
        newShot = Internals.constructor(model, "BulletCommand", double.class, boolean.class, double.class, int.class);
        Internals.set(battle, "robots", new Roster(get(battle, "robots")));
    }

    /**
     * The battle's list of robots. The engine gives events only to a robot that is running, and then wakes every such
     * robot. Between the two it only publishes a new status and copies this list, so here ours stops running.
     */
    private final class Roster extends ArrayList<Object> {
        Roster(List<Object> peers) {
            super(peers);
        }

        @Override
        public Object[] toArray() {
            if (answered != null && status.get() != answered) {
                setRunning(peer, false);
                leftAsleep = true;
            }
            return super.toArray();
        }
    }

    /** Call it at the start of a round. */
    void take() {
        if (!isSleeping(peer)) {
            throw new IllegalStateException("The driven robot did not start.");
        }
        status = get(peer, "status");
        commands = Internals.<AtomicReference<Object>>get(peer, "commands").get();
        shots = Internals.call(commands, "getBullets");
        raised = Internals.<AtomicReference<List<Event>>>get(peer, "events").get();
    }

    RobotStatus status() {
        return status.get();
    }

    /** The events since the last call, in the order in which a robot's handlers would get them. */
    List<Event> events() {
        List<Event> events = Events.inOrder(raised, status().getTime());
        raised.clear();
        return events;
    }

    void obey(ByteBuffer orders) {
        for (Method amount : amounts) {
            invoke(amount, commands, orders.getDouble());
        }
        invoke(setMaxTurnRate, commands, Math.toRadians(orders.getDouble()));
        for (Method each : switches) {
            invoke(each, commands, orders.getDouble() != 0);
        }
        double power = orders.getDouble();
        if (power > 0) {
            shots.add(Internals.make(newShot, power, false, 0.0, ++shotsFired));
        }
        answered = status();
        leftAsleep = false;
    }

    /** Leaves the robot as if it had acted in this turn, so that the engine counts no skipped turn. */
    void endTurn(int turn) {
        if (!leftAsleep) {
            throw Internals.unexpected("how it wakes robots", null);
        }
        shots.clear();
        setRunning(peer, true);
        Internals.set(lastActed, peer, turn - 1);
        Internals.set(nowActing, peer, turn);
    }

    /** Lets the robot's own thread play out the round. */
    void giveBack() {
        answered = null;
    }

    boolean isSleeping(Object anyPeer) {
        return (Boolean) invoke(isSleeping, anyPeer);
    }

    void setRunning(Object anyPeer, boolean running) {
        invoke(setRunning, anyPeer, running);
    }
}
