package qarena.harness;

import static qarena.harness.Internals.call;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import robocode.Event;
import robocode.control.snapshot.IRobotSnapshot;

/** Follows one robot through a recorded round: what it asked for, and what came of it. */
final class Seat {
    private static final long POLL_NANOS = 50_000;

    private final Object peer;
    private final boolean scripted;
    private final StringBuilder console = new StringBuilder();

    // The engine's own objects, which it changes during the turn and replaces when the robot next acts.
    private Object commands;
    private List<Event> raised;
    private List<Object> messages;

    private Json entry;

    Seat(Object peer, boolean scripted) {
        this.peer = peer;
        this.scripted = scripted;
    }

    Json header(IRobotSnapshot start) {
        return new Json()
                .put("name", start.getName())
                .put("scripted", scripted)
                .put("advanced", call(peer, "isAdvancedRobot"))
                .put("team", start.getTeamIndex())
                .put("droid", start.isDroid())
                .put("x", start.getX())
                .put("y", start.getY())
                .put("heading", start.getBodyHeading());
    }

    /** Holds the engine until the robot has acted, so that no turn is skipped however busy the machine is. */
    void await() {
        while (!Internals.<Boolean>call(peer, "isSleeping") && Internals.<Boolean>call(peer, "isAlive")) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    void startTurn() {
        entry = null;
        if (Internals.<Boolean>call(peer, "isAlive")) {
            commands = Internals.<AtomicReference<Object>>get(peer, "commands").get();
            raised = Internals.<AtomicReference<List<Event>>>get(peer, "events").get();
            messages = Internals.<AtomicReference<List<Object>>>get(peer, "teamMessages").get();
            entry = scripted ? new Json().put("calls", calls()) : new Json().put("intent", intent());
        }
    }

    /** The robot's entry in the turn that has just been played, or null if it was dead by then. */
    Json endTurn(IRobotSnapshot robot, Events events, long turn) {
        if (entry == null) {
            return null;
        }
        if (scripted) {
            console.append(robot.getOutputStreamSnapshot());
        }
        Json state = new Json()
                .put("x", robot.getX())
                .put("y", robot.getY())
                .put("heading", robot.getBodyHeading())
                .put("gun_heading", robot.getGunHeading())
                .put("radar_heading", robot.getRadarHeading())
                .put("velocity", robot.getVelocity())
                .put("energy", robot.getEnergy())
                .put("gun_heat", robot.getGunHeat());
        withRemaining(state)
                .put("alive", robot.getState().isAlive())
                .put("score", robot.getScoreSnapshot().getCurrentScore());
        entry.put("state", state).put("events", events.sorted(raised, turn));
        return messages.isEmpty() ? entry : entry.put("messages", events.messages(messages));
    }

    /** A scripted robot prints each call as JSON, on a line of its own. */
    private List<Object> calls() {
        console.append(Internals.<String>call(peer, "readOutText"));
        List<Object> calls = new ArrayList<>();
        for (String line : console.toString().split("\\R")) {
            if (line.startsWith("[")) {
                calls.add(Json.verbatim(line));
            }
        }
        console.setLength(0);
        return calls;
    }

    private Json intent() {
        List<Object> shots = call(commands, "getBullets");
        Object shot = shots.isEmpty() ? null : shots.get(0);
        boolean assisted = shot != null && Internals.<Boolean>call(shot, "isFireAssistValid");
        return withRemaining(new Json())
                .put("max_velocity", call(commands, "getMaxVelocity"))
                .put("max_turn_rate", call(commands, "getMaxTurnRate"))
                .put("adjust_gun_for_body", call(commands, "isAdjustGunForBodyTurn"))
                .put("adjust_radar_for_gun", call(commands, "isAdjustRadarForGunTurn"))
                .put("adjust_radar_for_body", call(commands, "isAdjustRadarForBodyTurn"))
                .put("scan", call(commands, "isScan"))
                .put("fire", shot == null ? null : call(shot, "getPower"))
                .put("assist_angle", assisted ? call(shot, "getFireAssistAngle") : null);
    }

    private Json withRemaining(Json json) {
        return json.put("distance_remaining", call(commands, "getDistanceRemaining"))
                .put("turn_remaining", call(commands, "getBodyTurnRemaining"))
                .put("gun_turn_remaining", call(commands, "getGunTurnRemaining"))
                .put("radar_turn_remaining", call(commands, "getRadarTurnRemaining"));
    }
}
