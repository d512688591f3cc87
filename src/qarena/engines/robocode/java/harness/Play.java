package qarena.harness;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import robocode.control.BattleSpecification;
import robocode.control.BattlefieldSpecification;
import robocode.control.RobotSpecification;
import robocode.control.events.BattleAdaptor;
import robocode.control.events.BattleStartedEvent;
import robocode.control.events.RoundEndedEvent;
import robocode.control.events.RoundStartedEvent;
import robocode.control.events.TurnEndedEvent;
import robocode.control.snapshot.IRobotSnapshot;

/** Plays the requested battle, and reports its rounds and the robots' consoles. A team counts as one robot. */
class Play extends BattleAdaptor {
    private static final int MAX_SKIPPED_TURNS = 30;
    private static final long LAST_TURN_NANOS = 200_000_000L;
    private static final long POLL_NANOS = 200_000L;

    final Driver driver;
    List<Object> peers;

    private StringBuilder[] consoles;
    private boolean[] done;
    private Sides sides;
    private RoundStarts roundStarts;
    private Json decision;
    private long turns;
    private long startNanos;

    Play(Driver driver) {
        this.driver = driver;
    }

    static void play(Driver driver, Supplier<Play> newListener) {
        int rounds = Integer.parseInt(driver.request.getProperty("rounds"));
        int battleRounds = Integer.parseInt(driver.request.getProperty("battle_rounds"));
        long seed = Long.parseLong(driver.request.getProperty("seed"));
        Random laterSeeds = new Random(seed);
        while (rounds > 0 && playBattle(driver, newListener, Math.min(rounds, battleRounds), seed)) {
            rounds -= battleRounds;
            seed = laterSeeds.nextLong();
        }
    }

    /** Returns false if a robot was not found. */
    private static boolean playBattle(Driver driver, Supplier<Play> newListener, int rounds, long seed) {
        Properties request = driver.request;
        String[] names = request.getProperty("robots").split(" ");
        RobotSpecification[] robots = new RobotSpecification[names.length];
        for (int i = 0; i < names.length; i++) {
            robots[i] = driver.find(names[i]);
            if (robots[i] == null) {
                driver.send(Json.typed("not_found").put("robot", i));
                return false;
            }
        }
        BattleSpecification battle = new BattleSpecification(
                rounds,
                Long.parseLong(request.getProperty("inactivity")),
                Double.parseDouble(request.getProperty("cooling")),
                new BattlefieldSpecification(
                        Integer.parseInt(request.getProperty("width")),
                        Integer.parseInt(request.getProperty("height"))),
                robots);
        System.setProperty("RANDOMSEED", Long.toString(seed));

        Play play = newListener.get();
        driver.run(battle, request.getProperty("starts"), play);
        double seconds = (System.nanoTime() - play.startNanos) / 1e9;
        driver.send(Json.typed("end").put("turns", play.turns).put("seconds", seconds));
        return true;
    }

    boolean isDecided() {
        return decision != null;
    }

    @Override
    public void onBattleStarted(BattleStartedEvent event) {
        peers = Internals.get(Internals.battle(), "robots");
        done = new boolean[peers.size()];
        consoles = new StringBuilder[peers.size()];
        Arrays.setAll(consoles, robot -> new StringBuilder());
        roundStarts = new RoundStarts(Internals.battle());
    }

    @Override
    public void onRoundStarted(RoundStartedEvent event) {
        decision = null;
        Arrays.fill(done, false);
        roundStarts.await(peers);
        if (event.getRound() == 0) {
            startNanos = System.nanoTime();
            sides = new Sides(event.getStartSnapshot().getRobots());
            driver.send(Json.typed("start").put("names", sides.names).put("teams", sides.ofRobots));
        }
    }

    @Override
    public void onTurnEnded(TurnEndedEvent event) {
        turns++;
        IRobotSnapshot[] robots = event.getTurnSnapshot().getRobots();
        List<Integer> living = sides.living(robots);
        for (int i = 0; i < robots.length; i++) {
            String printed = robots[i].getOutputStreamSnapshot();
            if (printed != null && !printed.isEmpty()) {
                consoles[i].append(printed);
                sendConsole(i, consoles[i].lastIndexOf("\n") + 1);
            }
        }
        for (int i = 0; i < robots.length; i++) {
            if (!done[i] && (living.size() <= 1 || robots[i].getState().isDead())) {
                done[i] = true;
                if (robots[i].getState().isDead()) {
                    awaitLastTurn(peers.get(i));
                }
                reportIfStuck(i, event.getTurnSnapshot().getTurn());
            }
        }
        if (decision == null && living.size() <= 1) {
            List<Double> scores = new ArrayList<>(Collections.nCopies(sides.names.size(), 0.0));
            for (int i = 0; i < robots.length; i++) {
                int side = sides.ofRobots.get(i);
                scores.set(side, scores.get(side) + robots[i].getScoreSnapshot().getCurrentScore());
            }
            decision = Json.typed("round")
                    .put("winner", living.isEmpty() ? -1 : living.get(0))
                    .put("turns", event.getTurnSnapshot().getTurn())
                    .put("scores", scores);
        }
    }

    @Override
    public void onRoundEnded(RoundEndedEvent event) {
        // No snapshot holds what is printed after the round's last turn.
        for (int i = 0; i < consoles.length; i++) {
            consoles[i].append(Internals.<String>call(peers.get(i), "readOutText"));
            sendConsole(i, consoles[i].length());
        }
        if (decision != null) {
            driver.send(decision);
        }
        driver.flush();
    }

    /**
     * The engine wakes a robot that has just died and races on without it. On a busy machine the robot then finds
     * that many turns have passed, and is punished for them before it has heard of its death.
     */
    private static void awaitLastTurn(Object peer) {
        long start = System.nanoTime();
        while (Internals.<Boolean>call(peer, "isRunning")
                && !Internals.<Boolean>call(peer, "isSleeping")
                && System.nanoTime() - start < LAST_TURN_NANOS) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    /** The engine counts skipped turns when a robot next acts, so it is silent about one that never does. */
    private void reportIfStuck(int robot, int turn) {
        Object peer = peers.get(robot);
        boolean hasActed = Internals.<Integer>get(peer, "lastExecutionTime") >= 0;
        int lastTurn = hasActed ? Internals.<Integer>get(peer, "currentExecutionTime") : 0;
        boolean punished = Internals.get(peer, "isEnergyDrained"); // then its console says why
        if (turn - lastTurn > MAX_SKIPPED_TURNS + 1 && !punished) {
            driver.send(Json.typed("stuck").put("robot", sides.ofRobots.get(robot)).put("turn", lastTurn));
        }
    }

    /** Sends the start of what a robot has printed; a line that it has not finished can wait. */
    private void sendConsole(int robot, int length) {
        if (length > 0) {
            String text = consoles[robot].substring(0, length);
            driver.send(Json.typed("console").put("robot", sides.ofRobots.get(robot)).put("text", text));
            consoles[robot].delete(0, length);
        }
    }
}
